#include "branch/features/peers.h"

#include "branch/sites.h"

namespace cyclecast::branch {

using namespace llvm;

Peers::Peers(const Module& module, const ModuleFacts& facts) : facts_(facts) {
  for (const Function& function : module) {
    for (const BasicBlock& block : function) {
      const BranchInst* branch = conditional_branch(block);
      if (!branch) continue;
      const auto [question, negated] = question_of(test_of(branch->getCondition()));
      PeerSummary& summary = summaries_[question];
      ++summary.count;
      for (const unsigned side : {0, 1}) {
        const BasicBlock *next = branch->getSuccessor(side), *other = branch->getSuccessor(!side);
        if (!next->getSinglePredecessor()) continue;
        const Contents contents = facts.contents(*next);
        const bool leaves = contents.instructions <= 2 && contents.branches == 0 &&
                            next->getSingleSuccessor() != other;
        PeerSide& counts = summary.sides[side != negated];
        counts.fails += (contents.traits & (never_returns | passes_error_text)) != 0;
        counts.prints += (contents.traits & (prints | calls_variadic | uses_error_stream)) != 0;
        counts.leaves += leaves;
        counts.works += !leaves && !other->getSinglePredecessor();
      }
    }
  }
}

std::pair<Peers::Question, bool> Peers::question_of(const Test& test) const {
  const Place& place = facts_.place_read_by(test.subject);
  const CallBase* call = test.wrapper ? test.wrapper : real_call(*test.subject);
  const void* subject = test.subject;
  if (call && call->getCalledFunction())
    subject = call->getCalledFunction();
  else if (place.loads > 0)
    subject = &place;
  const CmpInst::Predicate inverse = CmpInst::getInversePredicate(test.predicate);
  constexpr std::int64_t no_constant = 0x5eed'5eed'5eed;
  return {{subject, test.constant.value_or(no_constant), test.mask.value_or(0),
           std::min(test.predicate, inverse)},
          inverse < test.predicate};
}

PeerSummary Peers::of(const Test& test) const {
  const auto [question, negated] = question_of(test);
  PeerSummary summary = summaries_.lookup(question);
  if (negated) std::swap(summary.sides[0], summary.sides[1]);
  return summary;
}

}  // namespace cyclecast::branch
