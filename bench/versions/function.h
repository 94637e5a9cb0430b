// A function without branches, in a form that can be edited.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "x86/zydis.h"

namespace cyclecast::bench {

/// A set of places that hold values: the 16 general registers, then the 32 vector registers, the 8
/// mask registers and the bits of the flags.
using Places = std::bitset<96>;
inline constexpr int first_vector_place = 16;
inline constexpr int first_mask_place = 48;
inline constexpr int first_flag_place = 64;
inline constexpr int stack_pointer_place = 4;
inline const Places all_flags = Places().set() << first_flag_place;

/// Returns the place that `reg` is part of, or -1.
int place_of(ZydisRegister reg);

/// One instruction. Its RIP-relative displacement, if any, is an offset in the constants.
struct Step {
  Bytes bytes;
  x86::Decoded decoded;
  Places read;  ///< A place that is written only in part is also read.
  Places written;
};

/// Fails unless the bytes start with an instruction.
std::optional<Step> make_step(ByteView bytes);

struct Function {
  std::vector<Step> steps;  ///< The last is the `ret`.
  Bytes constants;
};

/// Copies the loaded function at `start` and its constants. Fails if it branches or calls.
std::optional<Function> copy_function(const std::uint8_t* start);

/// Returns code that finds its constants where an Arena has them.
Bytes link(const Function& function);

/// Returns, for each step, the places whose values are still needed after it.
std::vector<Places> live_after(const Function& function);

}  // namespace cyclecast::bench
