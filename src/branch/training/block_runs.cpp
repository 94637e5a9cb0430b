#include "branch/training/block_runs.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

#include <numeric>

namespace cyclecast::branches {
namespace {

using namespace llvm;

/// The first node ran as often as all the others together. A node is a block or an edge.
using Equation = SmallVector<const void*>;
using Known = DenseMap<const void*, double>;

/// An edge is named by the terminator's operand. Exceptions count as never thrown.
void add_equations(const BasicBlock& block, const branch::SiteCounts& counts,
                   std::vector<Equation>& equations, Known& known) {
  for (const Instruction& instruction : block)
    if (const auto found = counts.find(&instruction); found != counts.end())
      known[&block] = std::accumulate(found->second.begin(), found->second.end(), 0.0);

  const Instruction* exit = block.getTerminator();
  Equation leaving = {&block};
  for (const Use& edge : exit->operands())
    if (isa<BasicBlock>(edge)) leaving.push_back(&edge);
  // A conditional branch stores its targets in reverse.
  if (isa<BranchInst>(exit)) std::reverse(leaving.begin() + 1, leaving.end());
  if (const auto found = counts.find(exit); found != counts.end())
    for (const auto [edge, count] : zip(drop_begin(leaving), found->second)) known[edge] = count;
  if (isa<InvokeInst>(exit)) known[leaving.back()] = 0;
  if (leaving.size() > 1) equations.push_back(leaving);

  Equation entering = {&block};
  const Function& function = *block.getParent();
  if (!block.isEntryBlock()) {
    for (const Use& edge : block.uses())
      if (isa<Instruction>(edge.getUser())) entering.push_back(&edge);
  } else if (function.isDiscardableIfUnused() && !function.hasAddressTaken()) {
    for (const User* user : function.users())
      if (const auto* call = dyn_cast<CallBase>(user)) entering.push_back(call->getParent());
  } else {
    return;
  }
  equations.push_back(entering);
}

/// Returns whether the equation has nothing more to tell.
bool solve(const Equation& equation, Known& known) {
  const auto is_unknown = [&](const void* node) { return !known.contains(node); };
  if (count_if(equation, is_unknown) > 1) return false;
  const auto* unknown = find_if(equation, is_unknown);
  if (unknown == equation.end()) return true;
  double parts = 0;
  for (const void* node : drop_begin(equation)) parts += known.lookup(node);
  const double whole = known.lookup(equation.front());
  known[*unknown] = unknown == equation.begin() ? parts : std::max(0.0, whole - parts);
  return true;
}

}  // namespace

BlockRuns block_runs(const Module& module, const branch::SiteCounts& counts) {
  std::vector<Equation> equations;
  Known known;
  for (const Function& function : module)
    for (const BasicBlock& block : function) add_equations(block, counts, equations, known);
  while (std::erase_if(equations, [&](const Equation& each) { return solve(each, known); }) > 0) {
  }
  BlockRuns runs;
  for (const Function& function : module)
    for (const BasicBlock& block : function)
      if (known.contains(&block)) runs[&block] = known[&block];
  return runs;
}

}  // namespace cyclecast::branches
