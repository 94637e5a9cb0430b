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

class Draft {
 public:
  explicit Draft(const CpuModel& cpu) : cpu_(cpu) {}

  /// Analyses the whole block, all of whose instructions the CPU must have.
  void analyse(x86::Block block, Mode mode) noexcept;

  /// Takes over another draft's analysis. `other` must be patchable.
  void copy(const Draft& other) noexcept;

  /// Whether an edit's effects can be told at all without a new analysis.
  bool is_patchable() const noexcept { return is_patchable_; }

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
  void trace_addresses_through_memory() noexcept;
  bool meets_passed_address(std::size_t index) const noexcept;
  bool find_address(std::size_t index) noexcept;
  void move_tail(const Splice& splice) noexcept;
  void count(const x86::Instruction& instruction, int sign) noexcept;
  bool fuse_again(std::size_t index, const Resolver& resolver) noexcept;
  void find_carried() noexcept;

  const CpuModel& cpu_;
  std::unique_ptr<AnalysisStorage> storage_ = std::make_unique_for_overwrite<AnalysisStorage>();
  Analysis analysis_;
  bool is_patchable_ = false;
  bool is_indirect_ = false;  ///< See Memory::has_indirect_address.
  bool needs_links_ = false;
  /// The registers that no edit may write: the counts of shifts, whose delay depends on their
  /// writer, and in a block that repeats, all that make addresses.
  x86::LocationSet guarded_ = 0;
};

}  // namespace cyclecast::cost
