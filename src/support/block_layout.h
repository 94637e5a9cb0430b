// The options of LLVM that `flags --large` turns on, in the compiler and in the linker alike.
#pragma once

#include <array>

namespace cyclecast {

struct LlvmOption {
  const char* name;
  const char* value;
};

/// LLVM's Ext-TSP layout orders a function's blocks for short jumps as well as for
/// falling through. It gets only functions with a count of calls, so tight loops stay as they are.
inline constexpr std::array block_layout_options = {
    LlvmOption{"enable-ext-tsp-block-placement", "true"},
    LlvmOption{"ext-tsp-apply-without-profile", "false"}};

}  // namespace cyclecast
