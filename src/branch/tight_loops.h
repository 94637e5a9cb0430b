// In a tight loop, even a correct weight can cost a few percent: it changes which way the loop is
// rotated and laid out, and the branch predictor has already learned the rest. So a small function
// that spends its time in such loops is left to LLVM. Functions are judged twice: at the start, so
// that the weights never reach the optimizer, and at the end, since inlining makes many more loops
// tight.
#pragma once

namespace llvm {
class Module;
}

namespace cyclecast::branch {

/// Removes the predicted weights from those functions. Hints and the weights of an interpreter's
/// switch stay.
void leave_tight_loops_to_llvm(llvm::Module& module);

}  // namespace cyclecast::branch
