#include "branch/trust.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/ProfDataUtils.h>

namespace cyclecast::branch {

using namespace llvm;

void trust_weights(Module& module) {
  const auto is_predicted = [](const BasicBlock& block) {
    return hasBranchWeightMD(*block.getTerminator()) &&
           !hasBranchWeightOrigin(*block.getTerminator());
  };
  for (Function& function : module)
    if (!function.hasOptNone() && !function.hasProfileData() && any_of(function, is_predicted))
      function.setEntryCount(nominal_calls);
}

}  // namespace cyclecast::branch
