#include "branch/repair/callers.h"

#include <llvm/IR/InstrTypes.h>

namespace cyclecast::repair {

using namespace llvm;

SmallVector<CallBase*> calls_from_others(Function& function) {
  SmallVector<CallBase*> calls;
  for (const Use& use : function.uses())
    if (auto* call = dyn_cast<CallBase>(use.getUser());
        call && call->isCallee(&use) && call->getFunction() != &function)
      calls.push_back(call);
  return calls;
}

double Callers::count_of(BasicBlock& wanted) {
  if (const auto known = counts_.find(&wanted); known != counts_.end()) return known->second;
  Function& function = *wanted.getParent();
  branch::BlockCounts counts(function);
  if (is_front_end_ && !repaired_.contains(&function)) {
    for (const BasicBlock& block : function) {
      branch::Shares shares;
      for (const double weight : branch::weights_without_hints(*block.getTerminator()))
        shares.push_back(std::max(0.0, weight - 1));
      if (shares.size() == succ_size(&block) && branch::normalize(shares))
        counts.set_shares(block, shares);
    }
    counts.update();
  }
  for (const BasicBlock& block : function)
    counts_[&block] = counts.per_call(block) * function.getEntryCount()->getCount();
  return counts_[&wanted];
}

IncomingCalls Callers::calls_to(Function& function) {
  IncomingCalls calls{.is_complete = function.hasLocalLinkage() && !function.hasAddressTaken()};
  for (CallBase* call : calls_from_others(function)) {
    const Function* caller = call->getFunction();
    if (caller->hasProfileData())
      (repaired_.contains(caller) ? calls.estimated : calls.measured) +=
          count_of(*call->getParent());
    else
      calls.is_complete = false;
  }
  return calls;
}

}  // namespace cyclecast::repair
