// Reads functions as the compiler's block address map and the plugin's loop metadata describe them.
// Both come from the flags of `cyclecast flags --estimate`.
#pragma once

#include "program/flow/function.h"

namespace cyclecast::input {

/// Has no functions if the ELF file has no map with frequencies. Throws Failure if it is damaged.
flow::Module read_block_map(std::string_view contents, const std::string& name);

}  // namespace cyclecast::input
