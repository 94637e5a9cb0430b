#include "estimate/events/function_events.h"

namespace cyclecast::estimate {

FunctionEvents gather_events(BlockEvents blocks, const flow::Function& function,
                             const LoopNest& nest, std::span<const double> core,
                             const Prices& prices) {
  const std::size_t outside = nest.loops.size();
  const auto place_of = [&](BlockIndex block) {
    return nest.innermost[block] == no_loop ? outside : nest.innermost[block];
  };
  FunctionEvents events{.blocks = std::move(blocks), .loops = std::vector<Events>(outside + 1)};
  for (const auto& [block, own] : events.blocks) {
    events.sum += own;
    events.loops[place_of(block)] += own;
  }
  std::vector<double> instructions(outside + 1), cycles(outside + 1);
  for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
    const flow::Block& block = function.blocks[index];
    instructions[place_of(index)] += block.count * block.instructions.size();
    if (!core.empty()) cycles[place_of(index)] += function.calls * core[index];
  }
  for (std::size_t place = 0; place <= outside; ++place)
    events.exposures.push_back(
        prices.exposure(events.loops[place], instructions[place], cycles[place]));
  return events;
}

}  // namespace cyclecast::estimate
