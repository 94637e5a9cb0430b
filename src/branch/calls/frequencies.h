// What a module's branch weights imply for its functions, when the frequencies of blocks are
// multiplied along the call graph.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

namespace cyclecast::branch {

struct FunctionFrequencies {
  // What one call of the function runs.
  double instructions = 0;
  double calls = 0;
  double instructions_with_callees = 0;

  // How the module reaches it, if each function that others can call is called once.
  double entries = 0;
  unsigned loops_above = 0;  ///< The most loops around any chain of calls to it.
  unsigned depth = 0;        ///< The longest such chain.
  unsigned cycle_size = 0;   ///< How many functions it is recursive with, itself included.
};

struct BlockFrequency {
  double per_call = 0;
  unsigned loop_depth = 0;
};

class Frequencies {
 public:
  explicit Frequencies(llvm::Module& module);

  FunctionFrequencies of(const llvm::Function* function) const {
    return functions_.lookup(function);
  }
  BlockFrequency of(const llvm::BasicBlock* block) const { return blocks_.lookup(block); }

 private:
  void sum_work(llvm::Function& function);
  void pass_to_callees(const llvm::Function& function);

  llvm::DenseMap<const llvm::Function*, FunctionFrequencies> functions_;
  llvm::DenseMap<const llvm::BasicBlock*, BlockFrequency> blocks_;
};

/// The function that the instruction calls directly, if the module has its body, or else null.
const llvm::Function* defined_callee(const llvm::Instruction& instruction);

}  // namespace cyclecast::branch
