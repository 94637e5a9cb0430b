// One version of a block under edit, with its analysis.
#pragma once

#include <memory>

#include "cost/bounds/bounds.h"

namespace cyclecast::cost {

/// One instruction taken out, put in, or both.
struct Splice {
  std::size_t index;
  const x86::Instruction* removed;  ///< It may be null, as may the next.
  const x86::Instruction* added;
};

/// Indices of instructions. It starts empty.
struct Range {
  static constexpr std::size_t to_the_end = max_block_instructions + 1;
  static constexpr Range all() noexcept { return {0, to_the_end}; }

  void add(Range other) noexcept {
    first = std::min(first, other.first);
    end = std::max(end, other.end);
  }

  std::size_t first = to_the_end;
  std::size_t end = 0;
};

class Draft {
 public:
  explicit Draft(const CpuModel& cpu) : cpu_(cpu) {}

  /// Analyses the whole block, all of whose instructions the CPU must have.
  void analyse(x86::Block block, Mode mode) noexcept;

  /// Finds how far each edit would reach, and returns false if that cannot be told at all. Most
  /// analyses are undone at once, so this waits until one is edited. `block` is the analysed one.
  bool prepare(x86::Block block) noexcept;

  /// Takes over the analysis of a prepared draft, whose steps it already has outside `differing`.
  void copy(const Draft& other, Range differing) noexcept;

  /// The steps that have changed since the last call.
  Range take_patched() noexcept { return std::exchange(patched_, {}); }

  /// Brings the steps and the sums up to date with a splice that `block` already has. It returns
  /// false if the effects reach further than the neighbours. The draft must then be analysed again.
  bool patch(x86::Block block, const Splice& splice) noexcept;

  /// Links the loads to the stores again, if a patch has touched either.
  void relink() noexcept;

  Analysis& analysis() noexcept { return analysis_; }
  DelayGraph& graph() noexcept { return storage_->graph; }

 private:
  bool stays_local(x86::Block block, const Splice& splice, const x86::Instruction& instruction,
                   unsigned needed) const noexcept;
  void guard_addresses() noexcept;
  void trace_addresses() noexcept;
  /// With so many, one store more or less may decide whether a load still sees another.
  bool has_many_stores() const noexcept { return reach_.stores + 1 >= store_slots; }
  bool meets_passed_address(std::size_t index) const noexcept;
  bool find_address(std::size_t index) noexcept;
  void move_tail(const Splice& splice) noexcept;
  void count(const x86::Instruction& instruction, int sign) noexcept;
  bool fuse_again(std::size_t index, const Resolver& resolver) noexcept;
  void find_carried() noexcept;

  const CpuModel& cpu_;
  std::unique_ptr<AnalysisStorage> storage_ = std::make_unique_for_overwrite<AnalysisStorage>();
  Analysis analysis_;
  bool is_prepared_ = false;
  struct {
    bool is_patchable = false;
    bool is_indirect = false;  ///< An address depends on a value that is loaded.
    unsigned stores = 0;
    /// The registers that no edit may write: the counts of shifts, whose delay depends on their
    /// writer, and in a block that repeats, all that make addresses.
    x86::LocationSet guarded = 0;
  } reach_;
  static constexpr std::size_t all_linked = Range::to_the_end;
  std::size_t first_unlinked_ = all_linked;
  Range patched_ = Range::all();
};

}  // namespace cyclecast::cost
