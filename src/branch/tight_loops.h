// In a tight loop, even a correct weight can cost a few percent: it changes which way the loop is
// rotated and laid out, and the branch predictor has already learned the rest. So a small function
// that spends its time in such loops is left to LLVM. It is judged after inlining, which is what
// makes many loops tight, and its machine code is then nearly always that of a plain build.
#pragma once

namespace llvm {
class Module;
}

namespace cyclecast::branch {

/// Removes the predicted weights from those functions. The programmer's hints stay.
void leave_tight_loops_to_llvm(llvm::Module& module);

}  // namespace cyclecast::branch
