#include "branch/loop_metadata/trip_count.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "branch/loop_metadata/sum.h"

namespace cyclecast::loop_metadata {

using namespace llvm;

namespace {

SmallVector<BasicBlock*> ordinary_exits(const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  erase_if(exiting, [&](const BasicBlock* block) {
    return all_of(successors(block), [&](const BasicBlock* next) {
      return loop.contains(next) || next->isEHPad() || isa<UnreachableInst>(next->getTerminator());
    });
  });
  return exiting;
}

/// How far the value moves in each iteration of the loop, or 0 if that is no constant.
double step_of(Value* value, const Loop& loop, ScalarEvolution& evolution) {
  if (!evolution.isSCEVable(value->getType())) return 0;
  const SCEV* course = evolution.getSCEV(value);
  while (const auto* cast = dyn_cast<SCEVCastExpr>(course)) course = cast->getOperand();
  const auto* series = dyn_cast<SCEVAddRecExpr>(course);
  if (!series || series->getLoop() != &loop) return 0;
  const auto* step = dyn_cast<SCEVConstant>(series->getStepRecurrence(evolution));
  return step ? std::abs(step->getAPInt().signedRoundToDouble()) : 0;
}

/// In code that is not optimized, a counter is a local variable to which the loop adds a constant.
bool reads_counting_variable(const Value* value, const Loop& loop) {
  using namespace PatternMatch;
  Value* variable = nullptr;
  if (!match(value, m_ZExtOrSExtOrSelf(m_Load(m_Value(variable)))) || !isa<AllocaInst>(variable))
    return false;
  return any_of(variable->users(), [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    return store && loop.contains(store) &&
           match(store->getValueOperand(), m_Add(m_Load(m_Specific(variable)), m_ConstantInt()));
  });
}

bool compares_counter(const BasicBlock& block, const Loop& loop, ScalarEvolution& evolution) {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  const auto* test = branch ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  return test && any_of(test->operands(), [&](Value* operand) {
           return step_of(operand, loop, evolution) > 0 || reads_counting_variable(operand, loop);
         });
}

double least_step(const Loop& loop, ScalarEvolution& evolution) {
  double least = 0;
  for (PHINode& variable : loop.getHeader()->phis())
    if (const double step = step_of(&variable, loop, evolution); step > 0)
      least = least == 0 ? step : std::min(least, step);
  return std::max(least, 1.0);
}

}  // namespace

LoopAnalysis::LoopAnalysis(Function& function)
    : dominators_(function),
      loops_(dominators_),
      library_functions_(Triple(function.getParent()->getTargetTriple())),
      library_(library_functions_),
      assumptions_(function),
      evolution_(function, library_, assumptions_, dominators_, loops_) {}

TripCount LoopAnalysis::trip_count(const Loop& loop, const ValueNames* names) {
  TripCount count{.step = least_step(loop, evolution_)};
  SmallVector<const SCEV*> limits;
  for (const BasicBlock* block : ordinary_exits(loop)) {
    const SCEV* exact = evolution_.getExitCount(&loop, block);
    const SCEV* limit = evolution_.getExitCount(&loop, block, ScalarEvolution::SymbolicMaximum);
    count.is_bound |= isa<SCEVCouldNotCompute>(exact);
    count.is_counted |=
        !isa<SCEVCouldNotCompute>(exact) || compares_counter(*block, loop, evolution_);
    // Where nothing else limits a counter, the width of its type does, which says nothing.
    constexpr unsigned most_bits = 24;
    const auto* constant = dyn_cast<SCEVConstant>(limit);
    if (!isa<SCEVCouldNotCompute>(limit) &&
        (limit == exact || !constant || constant->getAPInt().getActiveBits() <= most_bits))
      limits.push_back(limit);
  }
  if (limits.empty()) return count;

  // Scalar evolution counts the jumps back to the header, which are one fewer than the trips.
  const SCEV* repeats = evolution_.getUMinFromMismatchedTypes(limits);
  if (const auto* constant = dyn_cast<SCEVConstant>(repeats)) {
    count.constant = constant->getAPInt().getLimitedValue(INT64_MAX - 1) + 1;
  } else if (std::optional<Sum> sum = names ? sum_of(repeats, *names) : std::nullopt;
             sum && !sum->terms.empty()) {
    sum->constant += 1;
    count.step = 1 / sum->least_factor();
    // What remains of the constant after a division only rounds the quotient.
    if (count.step > 1) sum->constant = 0;
    count.expression = sum->times(count.step).text();
  }
  return count;
}

}  // namespace cyclecast::loop_metadata
