// A site is an instruction that chooses: a conditional branch, a switch or a scalar select.
// Sites are numbered in the order of the module, and each outcome has one counter in that order.
// Stored counts rely on this numbering, so it never changes.
#pragma once

#include <llvm/IR/Instructions.h>

#include <vector>

namespace cyclecast::branch {

/// How many ways the instruction can go, or 0 if it is no site. True comes before false, and a
/// switch's default before its cases.
unsigned outcome_count(const llvm::Instruction& instruction);

std::vector<llvm::Instruction*> sites_of(llvm::Function& function);
std::vector<llvm::Instruction*> sites_of(llvm::Module& module);

/// The conditional branch that ends the block, or null.
const llvm::BranchInst* conditional_branch(const llvm::BasicBlock& block);

/// Whether the module has the counters of PGO or of coverage.
bool is_instrumented(const llvm::Module& module);

/// Whether the module holds a profile, or the instrumentation that makes one.
bool has_profiling(const llvm::Module& module);

}  // namespace cyclecast::branch
