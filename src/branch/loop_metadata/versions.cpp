#include "branch/loop_metadata/versions.h"

namespace cyclecast::loop_metadata {

using namespace llvm;

namespace {

/// What a loop's debug locations say of where it is from.
struct Origin {
  unsigned source = 0;
  unsigned copies = 1;  ///< This includes the copies that unrolling an outer loop has made.
};

/// The jump that closes the loop is the surest sign, since other instructions move between loops.
Origin origin_of(const Loop& loop, const LoopInfo& loops) {
  SmallVector<BasicBlock*> blocks;
  loop.getLoopLatches(blocks);
  append_range(blocks, loop.blocks());
  for (const BasicBlock* block : blocks) {
    if (loops.getLoopFor(block) != &loop) continue;
    for (const Instruction& instruction : reverse(*block))
      if (const DILocation* place = instruction.getDebugLoc();
          place && place->getBaseDiscriminator())
        return {place->getBaseDiscriminator(), place->getDuplicationFactor()};
  }
  return {};
}

unsigned vector_width_of(const Loop& loop, unsigned copies) {
  if (!getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized")) return 1;
  unsigned fewest_lanes = UINT_MAX;
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block)
      if (const auto* vector = dyn_cast<FixedVectorType>(instruction.getType()))
        fewest_lanes = std::min(fewest_lanes, vector->getNumElements());
  return fewest_lanes <= copies ? fewest_lanes : 1;
}

/// Unrolling an outer loop copies an inner one, and does not widen it.
unsigned own_copies(const Origin& origin, const Origin& outer, const SourceLoops& source_loops) {
  unsigned copies = std::max(origin.copies / outer.copies, 1U);
  for (unsigned gone = source_loops[origin.source - 1].parent; gone != 0 && gone != outer.source;
       gone = source_loops[gone - 1].parent)
    if (const std::uint64_t trips = source_loops[gone - 1].trips.constant;
        trips > 0 && copies % trips == 0)
      copies /= trips;
  return copies;
}

}  // namespace

std::vector<Version> versions_of(const LoopInfo& loops, const SourceLoops& source_loops) {
  std::vector<Version> versions;
  DenseMap<const Loop*, Origin> origins;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const Origin origin = origins[loop] = origin_of(*loop, loops);
    if (origin.source == 0 || origin.source > source_loops.size()) continue;
    const unsigned copies = own_copies(origin, origins.lookup(loop->getParentLoop()), source_loops);
    versions.push_back({loop, origin.source, copies, vector_width_of(*loop, copies)});
  }
  return versions;
}

}  // namespace cyclecast::loop_metadata
