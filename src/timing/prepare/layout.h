// The layout of a worker's address space. All is below 2 GB, so that pointers survive 32-bit
// arithmetic and RIP-relative operands can reach their data.
#pragma once

#include <cstdint>

#include "timing/encoding.h"

namespace cyclecast::timing::layout {

inline constexpr std::uintptr_t line = cache_line;
inline constexpr std::uintptr_t page = 4096;

/// The data is one aligned megabyte, within which AMD's way predictor never confuses two lines.
/// An odd number of pages between areas spreads them over the sets of Intel's TLB.
constexpr std::uintptr_t area(int number) { return 0x10000000 + (13 * number + 6) * page; }

/// Areas 0 to 15 are those that the general registers point into.
inline constexpr std::uintptr_t globals = area(gpr_count);
inline constexpr std::uintptr_t thread_locals = area(gpr_count + 1) + page / 2;
inline constexpr std::uintptr_t loop_count = globals - line;
/// A function that would lose its return address has it here.
inline constexpr std::uintptr_t return_address = loop_count + line / 2;
/// Every word of memory starts as a pointer to one of the heap's lines.
inline constexpr std::uintptr_t heap = area(gpr_count + 2);
inline constexpr std::uintptr_t heap_size = 4 * page;

/// The code area starts with a function that only returns.
inline constexpr std::uintptr_t code = 0x7b000000;
inline constexpr std::uintptr_t code_size = 2 << 20;

}  // namespace cyclecast::timing::layout
