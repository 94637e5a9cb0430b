// The search cost of a block that changes an instruction or two at a time.
//
//   cyclecast::Editor editor(model, block, cyclecast::Mode::call);
//   editor.replace(3, candidate);
//   const auto cost = editor.cost(best);
//   if (!cost || *cost > best) editor.undo();
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <limits>

namespace cyclecast {

/// Holds a copy of a block, and reuses its work for the instructions that an edit leaves alone.
/// This saves most in Mode::call, where the final return is optional. Use it from one thread at a
/// time.
///
/// An edit returns Status::no_such_index, missing_on_cpu or block_too_long if it cannot be made.
/// The block is then unchanged, and `undo` does nothing.
class Editor {
 public:
  /// Mode::automatic is decided once, from this block.
  Editor(Model model, std::span<const Instruction> block, Mode mode = Mode::automatic);
  Editor(Editor&&) noexcept;
  Editor& operator=(Editor&&) noexcept;
  ~Editor();

  Status replace(std::size_t index, const Instruction& instruction);
  /// Inserts before the instruction at `index`, or at the end if that is the block's size.
  Status insert(std::size_t index, const Instruction& instruction);
  Status erase(std::size_t index);
  Status swap(std::size_t first, std::size_t second) noexcept;

  /// Undoes the last edit. There is one level of undo.
  void undo() noexcept;

  /// What Predictor::search_cost gives for the block. If that is above `limit`, any value above
  /// `limit` may be returned.
  Result<float> cost(float limit = std::numeric_limits<float>::infinity()) noexcept;

  /// The edited block, valid until the next edit or `undo`.
  std::span<const Instruction> block() const noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cyclecast
