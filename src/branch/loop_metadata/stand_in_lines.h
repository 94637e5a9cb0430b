// A line table for code that was compiled without one.
#pragma once

#include <llvm/IR/Module.h>

namespace cyclecast::loop_metadata {

/// Facts are tied to code through the line table. A module without debug information gets one in
/// which every instruction is on the same line of a file that does not exist.
void add_stand_in_lines(llvm::Module& module);

}  // namespace cyclecast::loop_metadata
