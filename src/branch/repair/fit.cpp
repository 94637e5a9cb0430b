// Two adjustments are repeated until the counts settle:
// - The exits of each loop nest are made rarer or likelier by one factor, until the nest's hottest
//   block has the count that the evidence asks for.
// - An edge that would exceed its target's limit is cut down to it. The other edges get the rest.
#include "branch/repair/fit.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>

namespace cyclecast::repair {
namespace {

using namespace llvm;

constexpr double unlimited = HUGE_VAL;

double limit_of(const CountOfBlock& limits, const BasicBlock* block) {
  const auto found = limits.find(block);
  return found == limits.end() ? unlimited : found->second;
}

/// An outermost loop and the loops inside it.
struct Nest {
  double least = 0, most = 0;  ///< For the count of its hottest block.
  double stretch = 1;          ///< The odds of its exits are divided by this.
  double last_stretch = 1, last_error = unlimited;
  bool is_settled = false;
};

const BasicBlock& hottest_block(const Loop& loop, const branch::BlockCounts& counts) {
  return **max_element(loop.blocks(), [&](const BasicBlock* a, const BasicBlock* b) {
    return counts.per_call(*a) < counts.per_call(*b);
  });
}

DenseMap<const Loop*, Nest> nests_of(const branch::BlockCounts& counts, const Evidence& evidence) {
  const auto heat = [&](const Loop* loop) { return counts.per_call(hottest_block(*loop, counts)); };
  double greatest_heat = 0;
  for (const Loop* loop : counts.loops()) greatest_heat = std::max(greatest_heat, heat(loop));
  double unexplained_peak = evidence.peak.value_or(0);
  for (const double count : make_second_range(evidence.saved))
    if (2 * count >= unexplained_peak) unexplained_peak = 0;

  DenseMap<const Loop*, Nest> nests;
  for (const Loop* loop : counts.loops()) {
    double saved = 0;
    for (const BasicBlock* block : loop->blocks())
      saved = std::max(saved, evidence.saved.lookup(block));
    Nest& nest = nests[loop];
    nest.least = saved > 0 ? saved : evidence.least_loop_count;
    // The record does not say which loop was the hot one.
    if (heat(loop) == greatest_heat) nest.least = std::max(nest.least, unexplained_peak);
    nest.most = std::max(nest.least, evidence.peak.value_or(evidence.most_loop_count));
  }
  return nests;
}

void adjust_stretch(Nest& nest, const Loop& loop, const branch::BlockCounts& counts, double calls) {
  constexpr double close_enough = 0.2, least_progress = 0.97;
  // LLVM expects 32 iterations, so this range is from 2 to what 32-bit weights can express.
  constexpr double least_stretch = 1.0 / 16, most_stretch = 1 << 26;
  const BasicBlock& hottest = hottest_block(loop, counts);
  const double count = calls * counts.per_call(hottest);
  const double error = count > 0 ? std::log(std::clamp(count, nest.least, nest.most) / count) : 0;
  // Without progress, the nest's exits are not what makes its count wrong.
  const bool is_stuck = std::abs(error) > least_progress * nest.last_error;
  if (is_stuck) nest.stretch = nest.last_stretch;
  nest.is_settled = is_stuck || std::abs(error) < close_enough;
  if (nest.is_settled) return;
  nest.last_error = std::abs(error);
  nest.last_stretch = nest.stretch;
  nest.stretch = std::clamp(nest.stretch * std::exp(error / counts.loops().getLoopDepth(&hottest)),
                            least_stretch, most_stretch);
}

/// Moves the excess of the edges that are over their caps to the other `edges`. If they cannot take
/// it, the caps contradict the block's count, and only caps of 0 are applied.
void apply_caps(branch::Shares& shares, const branch::Shares& caps, SmallVector<unsigned> edges) {
  const auto sum = [&](const branch::Shares& values) {
    double total = 0;
    for (const unsigned edge : edges) total += values[edge];
    return total;
  };
  double left = sum(shares);
  if (sum(caps) == 0) return;
  const bool is_possible = sum(caps) >= left;
  for (std::size_t before = 0; std::exchange(before, edges.size()) != edges.size();) {
    erase_if(edges, [&](unsigned edge) {
      if (shares[edge] <= caps[edge] || (!is_possible && caps[edge] > 0)) return false;
      left -= shares[edge] = caps[edge];
      return true;
    });
    if (const double open = sum(shares); open > 0)
      for (const unsigned edge : edges) shares[edge] *= std::max(0.0, left) / open;
  }
}

/// A loop must be left somehow, even if all that follows it is thought never to run.
bool has_exit_that_runs(const Loop& loop, const CountOfBlock& limits) {
  SmallVector<BasicBlock*> exits;
  loop.getExitBlocks(exits);
  return any_of(exits, [&](const BasicBlock* exit) {
    return !exit->isEHPad() && limit_of(limits, exit) > 0;
  });
}

branch::Shares fitted_shares(const BasicBlock& block, const branch::Shares& predicted, double count,
                             const Loop* loop, double stretch, const CountOfBlock& limits) {
  branch::Shares shares = predicted, caps;
  SmallVector<unsigned> staying;
  for (const auto [edge, next] : enumerate(successors(&block))) {
    const double limit = limit_of(limits, next);
    caps.push_back(limit / count);
    if (!loop || loop->contains(next))
      staying.push_back(edge);
    else
      shares[edge] = limit == 0 && has_exit_that_runs(*loop, limits) ? 0 : shares[edge] / stretch;
  }
  if (!branch::normalize(shares)) return predicted;
  apply_caps(shares, caps, staying);
  return branch::normalize(shares) ? shares : predicted;
}

bool differ(const branch::Shares& a, const branch::Shares& b) {
  return any_of(zip(a, b), [](const auto& pair) {
    constexpr double tolerance = 0.05;
    const auto [x, y] = pair;
    return std::abs(x - y) > tolerance * std::max(x, y);
  });
}

}  // namespace

CountOfBlock propagate_limits(const Function& function, const CountOfBlock& limits) {
  CountOfBlock all;
  // The target of a back edge has no entry yet, so it counts as unlimited.
  for (const BasicBlock* block : post_order(&function)) {
    double after = succ_empty(block) ? unlimited : 0;
    for (const BasicBlock* next : successors(block))
      if (!next->isEHPad()) after += limit_of(all, next);
    all[block] = std::min(after, limit_of(limits, block));
  }
  return all;
}

void fit_weights(Function& function, branch::BlockCounts& counts, const Evidence& evidence) {
  std::vector<std::pair<BasicBlock*, branch::Shares>> predicted;
  for (BasicBlock& block : function)
    if (isa<BranchInst, SwitchInst, IndirectBrInst>(block.getTerminator()) &&
        succ_size(&block) > 1 && !evidence.fixed.contains(&block) && counts.per_call(block) > 0)
      predicted.emplace_back(&block, counts.shares(block));
  if (predicted.empty()) return;

  DenseMap<const Loop*, Nest> nests = nests_of(counts, evidence);
  constexpr int fewest_rounds = 2, most_rounds = 12;
  for (int round = 1; round <= most_rounds; ++round) {
    for (const auto& [block, shares] : predicted) {
      const double count = evidence.calls * counts.per_call(*block);
      const Loop* loop = counts.loops().getLoopFor(block);
      const double stretch = loop ? nests[loop->getOutermostLoop()].stretch : 1;
      if (count > 0)
        counts.set_shares(*block,
                          fitted_shares(*block, shares, count, loop, stretch, evidence.limits));
    }
    if (round >= fewest_rounds && all_of(make_second_range(nests), std::mem_fn(&Nest::is_settled)))
      break;
    counts.update();
    for (auto& [loop, nest] : nests)
      if (!nest.is_settled) adjust_stretch(nest, *loop, counts, evidence.calls);
  }
  // Where nothing was predicted or adjusted, LLVM does better without weights than with its own.
  for (const auto& [block, shares] : predicted)
    if (const branch::Shares fitted = counts.shares(*block); differ(shares, fitted))
      branch::write_shares(*block->getTerminator(), fitted);
}

}  // namespace cyclecast::repair
