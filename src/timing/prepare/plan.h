// A plan is a block as the harness will run it, with nothing left that could jump out of the
// harness.
#pragma once

#include <cyclecast/types.hpp>

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "timing/encoding.h"

namespace cyclecast::timing {

/// Changes that can affect the result, and are therefore reported to the user.
enum class Change {
  call,
  leaving_jump,
  erratic_branch,
  added_counter,
  x87_stack,
  unaligned_move,
  cut_strides,
  outgrows_cache,
  setting_ignored,
  setting_overwritten,
  string_restarted,
  own_stack,
  small_indices,
  count
};
using Changes = std::bitset<static_cast<std::size_t>(Change::count)>;

std::vector<std::string> describe(Changes changes);

struct Step {
  /// Throws Failure unless `code` starts with an instruction.
  Step(ByteView code, std::size_t block_offset);

  /// Swaps the instruction for another that has no relative operand.
  void replace(const Bytes& other) { *this = Step(other, offset); }
  /// Returns a phrase such as "`div rcx` at byte 3".
  std::string name() const;

  x86::Decoded decoded;
  Bytes bytes;
  std::size_t offset;         ///< Its offset in the user's block.
  std::uintptr_t target = 0;  ///< If this is not 0, its relative operand must lead there.
  /// If this is set, the step is a jump that must not be taken, and these conditions are untried.
  std::optional<std::vector<std::uint8_t>> other_conditions;
};

/// A counter ends a loop by going to zero in equal steps.
struct Counter {
  std::optional<int> gpr;  ///< If every register is in use, a word of memory counts.
  std::int64_t step;
  bool is_the_blocks_own = false;  ///< If false, the harness has added it.
};

/// Says what the caller of a function does to make each call independent of the one before.
struct Calls {
  std::bitset<gpr_count> arguments;  ///< These get their starting values again.
  std::bitset<8> vector_arguments;   ///< These are cleared.
  /// An argument that points to data which is updated in place moves on by this many bytes.
  std::array<std::int64_t, gpr_count> strides{};
  /// The function would lose its return address, so that is kept on another stack.
  bool has_own_stack = false;
};

struct Plan {
  void note(Change change) { changes.set(static_cast<std::size_t>(change)); }
  /// Says whether an instruction works on more than 128 bits.
  bool has_wide_vectors() const;

  std::vector<Step> steps;             ///< The jump that closes a loop is left out.
  std::optional<Counter> counter;      ///< Only a loop or a function has one.
  std::optional<Calls> calls;          ///< Only a function has these.
  std::optional<int> x87_depth;        ///< x87 or MMX code starts with this many values.
  std::bitset<gpr_count> set_by_user;  ///< The harness leaves these registers' values alone.
  Changes changes;
};

/// Throws Failure, with the reason, for a block that cannot be timed.
Plan make_plan(ByteView block);

/// Returns how the block is repeated, which its last instruction decides.
Mode mode_of(ByteView block);

}  // namespace cyclecast::timing
