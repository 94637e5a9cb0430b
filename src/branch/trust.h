// LLVM's back end doubts weights unless their function has a count of calls. Without one it keeps
// the order of the source up to odds of four to one, and leaves rare blocks inside their loops.
#pragma once

#include "support/call_counts.h"

namespace llvm {
class Module;
}

namespace cyclecast::branch {

/// Gives the nominal count to each function that has weights other than the programmer's hints.
void trust_weights(llvm::Module& module);

/// Sets the `block_layout_options` for the rest of the process, apart from any that the user gave.
void lay_out_blocks_by_ext_tsp();

}  // namespace cyclecast::branch
