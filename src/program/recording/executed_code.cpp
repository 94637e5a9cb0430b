// Callgrind's own functions follow the call stack, and it takes some jumps for calls, so only its
// addresses and counts are used. The first pass cuts the instructions into functions and blocks.
// The second turns each transfer into an edge or a call, by the instruction that made it.
#include "recording/executed_code.h"

#include <filesystem>
#include <ranges>

#include "flow/instruction.h"
#include "recording/object_code.h"

namespace cyclecast::recording {
namespace {

/// Where an executed instruction has gone in the recording.
struct Position {
  std::uint32_t function;
  std::uint32_t block;
  std::uint32_t instruction;
  flow::Instruction decoded;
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
    for (const auto& [ends, count] : counts_.transfers)
      add_transfer(ends.first, ends.second, count);
    for (const Address& end : ways_on_) add_way_on(end);
    for (const std::uint32_t stub : stubs_) name_stub(recording_.functions[stub]);
    return std::move(recording_);
  }

 private:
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
    recording_.objects.push_back(*path);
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

  Function& function_around(std::uint64_t address) {
    const auto [start, name] = object_->function_at(address);
    if (std::exchange(function_start_, start) == start) return recording_.functions.back();
    if (object_->is_stub(start)) stubs_.push_back(recording_.functions.size());
    const std::string file = std::filesystem::path(*path_).filename();
    return recording_.functions.emplace_back(
        name.empty() ? fmt::format("{}+{:#x}", file, start) : std::string(name),
        recording_.objects.size() - 1);
  }

  bool add_instruction(Address address, std::uint64_t executions) {
    const ByteView code = object_ ? object_->code_at(address.offset) : ByteView();
    const std::optional<flow::Instruction> instruction = flow::decode(code);
    if (!instruction) return false;
    const std::uint64_t repeats = std::min(repeats_of(address, *instruction), executions);
    const std::uint64_t count = executions - repeats;
    std::vector<Block>& blocks = function_around(address.offset).blocks;
    const auto* last = positions_.empty() ? nullptr : &positions_.back();
    const bool follows = !blocks.empty() && last->second.decoded.falls_through() &&
                         blocks.back().address + blocks.back().code.size() == address.offset;
    if (!follows || last->second.decoded.ends_block() || blocks.back().count != count ||
        targets_.contains(address)) {
      if (follows) ways_on_.push_back(last->first);
      blocks.push_back({.address = address.offset, .count = count});
    }
    Block& block = blocks.back();
    positions_.emplace_back(address, Position(recording_.functions.size() - 1, blocks.size() - 1,
                                              block.lines.size(), *instruction));
    block.code.insert(block.code.end(), code.begin(), code.begin() + instruction->length);
    block.lines.push_back(line_at(address.offset));
    block.repeats += repeats;
    return true;
  }

  Line line_at(std::uint64_t address) {
    const auto source = object_->line_at(address);
    if (source.line == 0) return {};
    const auto [entry, is_new] = files_.try_emplace(source.file, recording_.source_files.size());
    if (is_new) recording_.source_files.push_back(source.file);
    return {entry->second, source.line};
  }

  const Position* position_of(Address address) const {
    const auto found = std::ranges::lower_bound(positions_ | std::views::keys, address).base();
    return found != positions_.end() && found->first == address ? &found->second : nullptr;
  }

  Block& block_at(const Position& position) {
    return recording_.functions[position.function].blocks[position.block];
  }

  void add_transfer(Address source, Address target, std::uint64_t count) {
    const Position *from = position_of(source), *to = position_of(target);
    if (!from || !to || count == 0) return;
    const bool is_call = from->decoded.control == flow::Control::call;
    if (is_call || (to->function != from->function && to->block == 0))
      block_at(*from).calls.push_back({from->instruction, to->function, count});
    else if (to->function == from->function && from->decoded.ends_block())
      block_at(*from).edges.push_back({to->block, count});
    if (from->decoded.control == flow::Control::branch) taken_[source] += count;
  }

  /// Adds the edge by which a block runs on into the next one.
  void add_way_on(Address last_instruction) {
    const Position& position = *position_of(last_instruction);
    Block& block = block_at(position);
    const std::uint64_t count =
        std::min(block.count - std::min(block.count, taken_[last_instruction]),
                 recording_.functions[position.function].blocks[position.block + 1].count);
    if (count > 0) block.edges.push_back({position.block + 1, count});
  }

  /// A stub has no symbol, and its address differs between builds. It takes its target's name.
  void name_stub(Function& stub) const {
    const Call* likeliest = nullptr;
    for (const Block& block : stub.blocks)
      for (const Call& call : block.calls)
        if (recording_.functions[call.function].object != stub.object || block.lines.size() == 1)
          if (!likeliest || call.count > likeliest->count) likeliest = &call;
    stub.symbol = likeliest ? recording_.functions[likeliest->function].symbol + "@plt" : "@plt";
  }

  const Counts& counts_;
  Recording recording_;
  std::set<Address> targets_;
  std::vector<std::pair<Address, Position>> positions_;  ///< It is sorted.
  std::vector<Address> ways_on_;  ///< The last instructions of the blocks that can run on.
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
