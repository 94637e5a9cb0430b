// A signature describes a place that a profile has data for, so that it can be recognized after the
// function around it has been edited. Models store signatures, so their definition must not change.
#pragma once

#include <llvm/IR/Function.h>

#include <array>
#include <vector>

namespace cyclecast::repair {

/// Six independent hashes. An edit nearby usually changes only some of them.
///   0     the kind of instruction, and its comparison's predicate
///   1     the operations that compute its condition
///   2     the same with their constants, such as the offsets of fields
///   3     the contents of its block
///   4, 5  the contents of its two successors
/// For a switch's target, 1 and 2 describe the target's block, 3 the switch's condition, 4 its
/// first case value, and 5 the blocks that follow the target.
using Signature = std::array<std::uint16_t, 6>;

/// A conditional branch, a select, an indirect call, or one target of a switch or a computed goto.
struct SignedSite {
  llvm::Instruction* instruction;
  llvm::SmallVector<unsigned, 1> edges;  ///< For a target: the successors that lead to it.
  Signature signature;
};

/// The sites in the order of the code. A target is listed at its own block.
std::vector<SignedSite> signed_sites(llvm::Function& function);

}  // namespace cyclecast::repair
