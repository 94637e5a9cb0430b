#include "branch/loop_metadata/source_loops.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>

#include <map>

#include "support/facts_format.h"

namespace cyclecast::loop_metadata {

using namespace llvm;

namespace {

using LoopNumbers = DenseMap<const Loop*, unsigned>;

/// With full LTO, the compile has vectorized and unrolled loops before the link sees them.
bool was_transformed(const Loop* loop) {
  return loop && (getBooleanLoopAttribute(loop, "llvm.loop.isvectorized") ||
                  getBooleanLoopAttribute(loop, "llvm.loop.unroll.disable"));
}

/// Earlier passes have noted copies too, where they unrolled a loop around this one fully.
unsigned copies_so_far(const DILocation& location, const Loop* loop) {
  return was_transformed(loop) ? location.getDuplicationFactor() : 1;
}

void mark_instructions(Function& function, const LoopInfo& loops, const LoopNumbers& numbers) {
  for (BasicBlock& block : function) {
    const Loop* loop = loops.getLoopFor(&block);
    for (Instruction& instruction : block) {
      const DILocation* location = instruction.getDebugLoc();
      if (!location) continue;
      const unsigned copies = copies_so_far(*location, loop);
      instruction.setDebugLoc(location->cloneWithDiscriminator(
          DILocation::encodeDiscriminator(numbers.lookup(loop), copies > 1 ? copies : 0, 0)
              .value_or(0)));
    }
  }
}

bool runs_several_at_once(const Loop& loop) {
  return any_of(*loop.getHeader(), [&](const Instruction& instruction) {
    return instruction.getDebugLoc() && copies_so_far(*instruction.getDebugLoc(), &loop) > 1;
  });
}

void add_iterations(const Function& function, const LoopInfo& loops, const LoopNumbers& numbers,
                    SourceLoops& described) {
  const BranchProbabilityInfo probabilities(function, loops);
  const BlockFrequencyInfo frequencies(function, probabilities, loops);
  // A pragma marks a loop as transformed too, so what counts is whether it has other versions.
  std::vector<unsigned> versions(described.size());
  for (const auto& [loop, number] : numbers) ++versions[number - 1];
  for (const auto& [loop, number] : numbers)
    if (versions[number - 1] == 1 && !runs_several_at_once(*loop))
      described[number - 1].iterations =
          1.0 * frequencies.getBlockFreq(loop->getHeader()).getFrequency() /
          frequencies.getEntryFreq().getFrequency();
}

}  // namespace

SourceLoops number_source_loops(Function& function) {
  LoopAnalysis analysis(function);
  if (analysis.loops().empty()) return {};
  const ValueNames names(function, analysis.loops());
  SourceLoops described;
  LoopNumbers numbers;
  // The versions of a loop that was transformed before keep one number between them.
  std::map<std::tuple<unsigned, unsigned, const DILocation*, unsigned>, unsigned> transformed;
  for (const Loop* loop : analysis.loops().getLoopsInPreorder()) {
    if (described.size() == facts_format::most_loops) break;
    const DILocation* place = loop->getStartLoc();
    const unsigned parent = numbers.lookup(loop->getParentLoop());
    unsigned number = described.size() + 1;
    if (place && was_transformed(loop))
      number =
          transformed
              .try_emplace({place->getLine(), place->getColumn(), place->getInlinedAt(), parent},
                           number)
              .first->second;
    numbers[loop] = number;
    if (number <= described.size()) {
      described[number - 1].trips = {.is_counted = true};
      continue;
    }
    described.push_back({place, parent,
                         runs_several_at_once(*loop) ? TripCount{.is_counted = true}
                                                     : analysis.trip_count(*loop, &names)});
  }
  add_iterations(function, analysis.loops(), numbers, described);
  mark_instructions(function, analysis.loops(), numbers);
  return described;
}

}  // namespace cyclecast::loop_metadata
