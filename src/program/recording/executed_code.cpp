// Callgrind's own functions follow the call stack, and it takes some jumps for calls, so only its
// addresses and counts are used. The first pass cuts the instructions into functions and blocks.
// The second turns each transfer into an edge or a call, by the instruction that made it.
//
//   10: dec ecx   5 times     One block, since both ran equally often and nothing jumps to 12.
//   12: jnz 10    5 times     The transfer from 12 to 10, made 4 times, becomes an edge.
//   14: ret       once        The one run of the jnz that is left is an edge to this block.
#include "program/recording/executed_code.h"

#include <filesystem>
#include <ranges>

#include "program/recording/object_code.h"

namespace cyclecast::recording {
namespace {

/// Where an executed instruction has gone in the recording.
struct Position {
  std::uint32_t function;
  std::uint32_t block;
  std::uint32_t instruction;
};

class CodeGatherer {
 public:
  explicit CodeGatherer(const Counts& counts) : counts_(counts) {
    for (const auto& [ends, count] : counts.transfers) targets_.insert(ends.second);
  }

  Recording gather() && {
    for (const auto& [address, count] : counts_.executions) {
      if (address.object != path_) open(address.object);
      if (!add_instruction(address, count)) recording_.unread_instructions += count;
    }
    for (flow::Function& function : functions())
      function.graph = flow::Graph(function.blocks.size());
    for (const auto& [ends, count] : counts_.transfers)
      add_transfer(ends.first, ends.second, count);
    for (const Address& end : falling_through_) add_fall_through(end);
    for (const std::uint32_t stub : stubs_) name_stub(functions()[stub]);
    return std::move(recording_);
  }

 private:
  std::vector<flow::Function>& functions() { return recording_.code.functions; }

  void open(const std::string* path) {
    path_ = path;
    object_.reset();
    function_start_.reset();
    if (path->empty()) return;
    try {
      object_.emplace(*path);
    } catch (const Failure& failure) {
      return warn("{}; its code is left out", failure.what());
    }
    for (auto callee = counts_.callees.lower_bound({path, 0});
         callee != counts_.callees.end() && callee->first.object == path; ++callee)
      object_->add_callee(callee->first.offset, callee->second);
  }

  /// Callgrind shows each element of a string instruction as a jump to that same instruction.
  std::uint64_t repeats_of(Address address, const flow::Instruction& instruction) const {
    if (instruction.ends_block() || !targets_.contains(address)) return 0;
    const auto found = counts_.transfers.find({address, address});
    return found == counts_.transfers.end() ? 0 : found->second;
  }

  flow::Function& function_around(std::uint64_t address) {
    const auto [start, name] = object_->function_at(address);
    if (std::exchange(function_start_, start) == start) return functions().back();
    if (object_->is_stub(start)) stubs_.push_back(functions().size());
    const std::string file = std::filesystem::path(*path_).filename();
    return functions().emplace_back(flow::Function{
        .symbol = name.empty() ? fmt::format("{}+{:#x}", file, start) : std::string(name),
        .object = *path_});
  }

  bool add_instruction(Address address, std::uint64_t executions) {
    const ByteView code = object_ ? object_->code_at(address.offset) : ByteView();
    const std::optional<flow::Instruction> instruction = flow::decode(code);
    if (!instruction) return false;
    const std::uint64_t repeats = std::min(repeats_of(address, *instruction), executions);
    const double count = executions - repeats;
    std::vector<flow::Block>& blocks = function_around(address.offset).blocks;
    const flow::Instruction* last = blocks.empty() ? nullptr : &blocks.back().instructions.back();
    const bool follows = last && last->falls_through() && blocks.back().end() == address.offset;
    if (!follows || last->ends_block() || blocks.back().count != count ||
        targets_.contains(address)) {
      if (follows) falling_through_.push_back(positions_.back().first);
      blocks.push_back({.address = address.offset, .count = count});
    }
    flow::Block& block = blocks.back();
    positions_.emplace_back(
        address, Position(functions().size() - 1, blocks.size() - 1, block.instructions.size()));
    block.append(*instruction, code, line_at(address.offset));
    block.string_elements += repeats;
    return true;
  }

  flow::Place line_at(std::uint64_t address) {
    const auto source = object_->line_at(address);
    if (source.line == 0) return {};
    const auto [entry, is_new] =
        files_.try_emplace(source.file, recording_.code.source_files.size());
    if (is_new) recording_.code.source_files.push_back(source.file);
    return {entry->second, source.line};
  }

  const Position* position_of(Address address) const {
    const auto found = std::ranges::lower_bound(positions_ | std::views::keys, address).base();
    return found != positions_.end() && found->first == address ? &found->second : nullptr;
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

  const Counts& counts_;
  Recording recording_;
  std::set<Address> targets_;
  std::vector<std::pair<Address, Position>> positions_;  ///< It is sorted.
  std::vector<Address> falling_through_;  ///< The last instructions of the blocks that can run on.
  std::map<Address, std::uint64_t> taken_;
  std::vector<std::uint32_t> stubs_;
  std::map<std::string, std::uint32_t> files_;

  // These describe the object and the function that the first pass has reached.
  const std::string* path_ = nullptr;
  std::optional<ObjectCode> object_;
  std::optional<std::uint64_t> function_start_;
};

}  // namespace

Recording executed_code(const Counts& counts) { return CodeGatherer(counts).gather(); }

}  // namespace cyclecast::recording
