// The recorder's pieces overlap, since one starts wherever a jump has led. The first pass adds them
// up by instruction. The second cuts the instructions into functions and blocks. The third turns
// each jump into an edge or a call, by the instruction that made it.
//
//   10: dec ecx   5 times     One block, since both ran equally often and nothing jumps to 12.
//   12: jnz 10    5 times     The jump from 12 to 10, made 4 times, becomes an edge.
//   14: ret       once        The one run of the jnz that is left is an edge to this block.
#include "program/recording/executed_code.h"

#include <llvm/Support/xxhash.h>

#include "program/recording/code_map.h"
#include "program/recording/context_tree.h"
#include "program/recording/hidden_code.h"
#include "x86/zydis.h"

namespace cyclecast::recording {
namespace {

/// How often something ran.
struct Executions {
  std::uint64_t count = 0;
  /// Two of these are equal only if the counts are equal in every scope.
  std::uint64_t by_scope = 0;

  bool operator==(const Executions& other) const = default;
  void add(const Executions& more) {
    count += more.count;
    by_scope += more.by_scope;
  }
};

std::vector<Executions> executions_of_pieces(const Counts& counts) {
  std::vector<Executions> sums(counts.pieces.size());
  for (const Counts::Tally& tally : counts.tallies) {
    const std::uint32_t scope = 2 * tally.scope + tally.is_merged;
    const std::uint64_t weight =
        llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(&scope), sizeof scope});
    sums[tally.piece].add({tally.count, tally.count * weight});
  }
  return sums;
}

class CodeGatherer {
 public:
  explicit CodeGatherer(const Counts& counts) : counts_(counts) {}

  Recording gather() && {
    const std::vector<Executions> executions = executions_of_pieces(counts_);
    for (const Piece& piece : counts_.pieces) add_piece(piece, executions[placed_.size()]);
    mark_block_starts();
    for (auto& [address, instruction] : instructions_) add_instruction(address, instruction);
    for (flow::Function& function : functions())
      function.graph = flow::Graph(function.blocks.size());
    add_transfers();
    for (const Address& end : falling_through_) add_fall_through(end);
    for (const std::uint32_t stub : stubs_) name_stub(functions()[stub]);
    recording_.contexts = context_tree(counts_, layouts());
    const auto has_run = [this](Address address) { return instructions_.contains(address); };
    for (MappedObject* file : map_.files()) add_hidden_code(*file, has_run, recording_.hidden_code);
    return std::move(recording_);
  }

 private:
  struct Executed {
    flow::Instruction decoded;
    ByteView code;
    Executions executions;
    std::uint64_t string_elements = 0;
    bool starts_block = false;
    Position position;
  };
  using Instructions = std::map<Address, Executed>;
  struct PlacedPiece {
    Address start;
    std::vector<Instructions::iterator> instructions;  ///< It has none if it was never counted.
  };

  std::vector<flow::Function>& functions() { return recording_.code.functions; }

  void add_piece(const Piece& piece, const Executions& executions) {
    PlacedPiece& placed = placed_.emplace_back(PlacedPiece{map_.place(piece)});
    Address address = placed.start;
    for (ByteView code = piece.code; executions.count > 0 && !code.empty();) {
      const std::optional<flow::Instruction> decoded = flow::decode(code);
      if (!decoded) {
        recording_.unread_instructions += executions.count;
        return;
      }
      placed.instructions.push_back(
          instructions_.try_emplace(address, Executed{*decoded, code}).first);
      placed.instructions.back()->second.executions.add(executions);
      address.offset += decoded->length;
      code = code.subspan(decoded->length);
    }
  }

  void mark_block_starts() {
    for (const auto& [ends, count] : counts_.jumps)
      if (const PlacedPiece& target = placed_[ends.second]; !target.instructions.empty())
        target.instructions[0]->second.starts_block = true;
    for (const Counts::Tally& tally : counts_.tallies)
      if (const Address start = placed_[tally.piece].start;
          tally.calls > 0 && counts_.scopes[tally.scope].region.empty())
        start.object->code.add_callee(start.offset);
    // A string instruction ends its piece. It starts a block, so that no block has two.
    for (const Counts::EventCount& counted : counts_.events) {
      const PlacedPiece& piece = placed_[counts_.tallies[counted.tally].piece];
      if (counted.event != Event::string_elements || piece.instructions.empty()) continue;
      Executed& instruction = piece.instructions.back()->second;
      instruction.string_elements += counted.count;
      instruction.starts_block = true;
    }
  }

  static Address function_start(Address address) {
    return {address.object, address.object->code.function_at(address.offset).first};
  }

  /// Addresses must come in rising order.
  flow::Function& function_around(Address address) {
    const Address start = function_start(address);
    if (!function_indices_.try_emplace(start, functions().size()).second) return functions().back();
    if (start.object->code.is_stub(start.offset)) stubs_.push_back(functions().size());
    return functions().emplace_back(flow::Function{
        .symbol = start.object->name_function_at(start.offset), .object = start.object->path});
  }

  void add_instruction(Address address, Executed& instruction) {
    std::vector<flow::Block>& blocks = function_around(address).blocks;
    const flow::Instruction* last = blocks.empty() ? nullptr : &blocks.back().instructions.back();
    const bool follows = last && last->falls_through() && blocks.back().end() == address.offset;
    if (!follows || last->ends_block() || instruction.starts_block ||
        last_executions_ != instruction.executions) {
      if (follows) falling_through_.push_back({address.object, address.offset - last->length});
      blocks.push_back({.address = address.offset, .count = 1.0 * instruction.executions.count});
    }
    last_executions_ = instruction.executions;
    flow::Block& block = blocks.back();
    instruction.position = {std::uint32_t(functions().size() - 1), std::uint32_t(blocks.size() - 1),
                            std::uint32_t(block.instructions.size())};
    block.append(instruction.decoded, instruction.code, line_at(address));
    block.string_elements += instruction.string_elements;
  }

  flow::Place line_at(Address address) {
    const auto source = address.object->code.line_at(address.offset);
    if (source.line == 0) return {};
    const auto [entry, is_new] =
        files_.try_emplace(source.file, recording_.code.source_files.size());
    if (is_new) recording_.code.source_files.push_back(source.file);
    return {entry->second, source.line};
  }

  void add_transfers() {
    std::map<std::pair<Address, Address>, std::uint64_t> transfers;
    for (const auto& [ends, count] : counts_.jumps)
      if (const PlacedPiece& source = placed_[ends.first]; !source.instructions.empty())
        transfers[{source.instructions.back()->first, placed_[ends.second].start}] += count;
    for (const auto& [ends, count] : transfers) add_transfer(ends.first, ends.second, count);
  }

  const Position* position_of(Address address) const {
    const auto found = instructions_.find(address);
    return found == instructions_.end() ? nullptr : &found->second.position;
  }

  flow::Block& block_at(const Position& position) {
    return functions()[position.function].blocks[position.block];
  }

  void add_transfer(Address source, Address target, std::uint64_t count) {
    const Position *from = position_of(source), *to = position_of(target);
    if (!from || !to || count == 0) return;
    const flow::Instruction& instruction = block_at(*from).instructions[from->instruction];
    if (instruction.control == flow::Control::call ||
        (to->function != from->function && to->block == 0))
      block_at(*from).calls.push_back(
          {.instruction = from->instruction, .callee = to->function, .count = 1.0 * count});
    else if (to->function == from->function && instruction.ends_block())
      functions()[from->function].graph.add_edge(from->block, to->block, count);
    if (instruction.control == flow::Control::branch) taken_[source] += count;
  }

  /// Adds the edge by which a block runs on into the next one.
  void add_fall_through(Address last_instruction) {
    const Position& position = *position_of(last_instruction);
    flow::Function& function = functions()[position.function];
    const double count = std::min(block_at(position).count - taken_[last_instruction],
                                  function.blocks[position.block + 1].count);
    if (count > 0) function.graph.add_edge(position.block, position.block + 1, count);
  }

  /// A stub has no symbol, and its address differs between builds. It takes its target's name.
  void name_stub(flow::Function& stub) {
    const flow::Call* likeliest = nullptr;
    for (const flow::Block& block : stub.blocks)
      for (const flow::Call& call : block.calls)
        if (functions()[*call.callee].object != stub.object || block.instructions.size() == 1)
          if (!likeliest || call.count > likeliest->count) likeliest = &call;
    stub.symbol = likeliest ? functions()[*likeliest->callee].symbol + "@plt" : "@plt";
  }

  std::vector<PieceLayout> layouts() const {
    std::vector<PieceLayout> all;
    for (const PlacedPiece& piece : placed_) {
      PieceLayout& layout = all.emplace_back();
      if (const auto found = function_indices_.find(function_start(piece.start));
          found != function_indices_.end())
        layout.function = found->second;
      for (const auto& entry : piece.instructions)
        layout.instructions.emplace_back(entry->first.offset - piece.start.offset,
                                         entry->second.position);
    }
    return all;
  }

  const Counts& counts_;
  Recording recording_;
  CodeMap map_;
  std::vector<PlacedPiece> placed_;
  Instructions instructions_;
  std::map<Address, std::uint32_t> function_indices_;  ///< By their starts.
  Executions last_executions_;
  std::vector<Address> falling_through_;  ///< The last instructions of the blocks that can run on.
  std::map<Address, std::uint64_t> taken_;
  std::vector<std::uint32_t> stubs_;
  std::map<std::string, std::uint32_t> files_;
};

}  // namespace

Recording executed_code(const Counts& counts) { return CodeGatherer(counts).gather(); }

std::string describe_instruction(const Piece& piece) {
  CodeMap map;
  // The bytes after the first may lie past the end of its section.
  const Address address = map.place({piece.object, piece.offset, {piece.code.at(0)}});
  return fmt::format("`{}` in {}", x86::disassemble(piece.code),
                     address.object->name_function_at(address.offset));
}

}  // namespace cyclecast::recording
