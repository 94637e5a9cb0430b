// Writes a plan as executable code. The body starts a cache line, and lies between fences.
#pragma once

#include <optional>
#include <vector>

#include "timing/prepare/plan.h"
#include "timing/prepare/registers.h"

namespace cyclecast::timing {

class Program {
 public:
  Program() = default;
  /// Repeats the steps `copies` times or, for a loop, closes them with `jnz`. A function is put
  /// after the loop that calls it. Code in `extras`, one for each step, runs before its step.
  Program(const Plan& plan, const Registers& registers, std::size_t copies,
          std::span<const Bytes> extras = {});

  std::uintptr_t entry() const { return entry_; }
  /// Returns the number of the step that the code at this address belongs to.
  std::optional<std::size_t> step_at(std::uintptr_t address) const;

 private:
  /// Returns where the `size` bytes between the fences go. `spare` more follow, a line after them.
  std::uint8_t* frame(std::size_t size, std::size_t spare = 0);
  std::uint8_t* frame_function(const Plan& plan, const Registers& registers, std::size_t size);

  std::uintptr_t entry_ = 0;
  std::uintptr_t body_ = 0;
  std::size_t body_size_ = 0;
  std::vector<std::size_t> step_ends_;  ///< These are offsets within one copy.
};

}  // namespace cyclecast::timing
