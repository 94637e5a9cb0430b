#include "branch/trust.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/CommandLine.h>

#include <mutex>

#include "support/block_layout.h"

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

void lay_out_blocks_by_ext_tsp() {
  // rustc compiles modules on several threads, and they share the options.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  for (const auto [name, value] : block_layout_options)
    if (cl::Option* option = cl::getRegisteredOptions().lookup(name);
        option && option->getNumOccurrences() == 0)
      option->addOccurrence(0, name, value);
}

}  // namespace cyclecast::branch
