// The search cost of a block that changes an instruction or two at a time. See cyclecast::Editor.
#pragma once

#include <vector>

#include "cost/bounds/propagate.h"
#include "cost/editor/draft.h"

namespace cyclecast::cost {

class BlockEditor {
 public:
  /// `model` must outlive the editor, and `mode` is not automatic.
  BlockEditor(const CostModel& model, x86::Block block, Mode mode);

  /// Takes out the instruction at `index` if `removes`, and puts in `added` unless that is null.
  Status splice(std::size_t index, bool removes, const x86::Instruction* added);
  Status swap(std::size_t first, std::size_t second) noexcept;
  void undo() noexcept;
  Result<float> cost(float limit) noexcept;
  x86::Block block() const noexcept { return block_; }

 private:
  /// What it takes to undo a splice.
  struct Change {
    std::size_t index;
    std::optional<x86::Instruction> removed;
    bool has_added;
  };

  /// When each value is ready before an instruction, in mode `call`.
  struct Checkpoint {
    std::array<float, location_count> ready{};
    Bypasses bypasses;
    float last = 0;
  };

  enum class State : std::uint8_t { unknown, patched, concluded };

  void keep_last_edit() noexcept;
  void apply(std::size_t index, bool removes, const x86::Instruction* added);
  void change_block(std::size_t index, bool removes, const x86::Instruction* added);
  bool has_draft() const noexcept {
    return cpu_ && missing_ == 0 && !block_.empty() && block_.size() <= max_block_instructions;
  }
  bool lacks(const x86::Instruction& instruction) const noexcept;
  std::size_t last_unchanged_checkpoint() const noexcept;
  float critical_path(const Renamed& renamed) noexcept;

  const CostModel& model_;
  const CpuModel* cpu_;
  Mode mode_;
  std::unique_ptr<Workspace> workspace_;  ///< For what has no draft.
  std::vector<x86::Instruction> block_;
  std::size_t missing_ =
      0;  ///< Instructions that the CPU lacks. Only the first block can have any.
  std::vector<Change> changes_;  ///< Those of the last edit.

  /// The block before the last edit, and after it.
  struct Version {
    std::unique_ptr<Draft> draft;
    State state = State::unknown;
  };
  Version kept_;
  Version trial_;
  bool is_patch_ = false;  ///< The trial has the kept version's steps up to the edit.

  std::vector<Checkpoint> checkpoints_;  ///< Of the kept version.
  std::size_t valid_checkpoints_ = 1;
};

}  // namespace cyclecast::cost
