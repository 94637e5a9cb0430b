#include "estimate/cycles.h"

#include <fmt/core.h>

#include <numeric>

#include "estimate/mispredictions.h"

namespace cyclecast::estimate {
namespace {

std::string explain_refusal(const Path& path, const Function& function, const Model& model) {
  Predictor predictor(model);
  for (const BlockIndex index : path.blocks) {
    const input::MappedBlock& block = function.blocks()[index];
    const Result<Prediction> result = predictor.predict(block.code);
    if (!result && result.error().status == Status::missing_on_cpu)
      return fmt::format("block at {:#x}: {}", block.address,
                         describe(result.error(), block.code, model));
  }
  return fmt::format("{} lacks one of its instructions", model.cpu());
}

/// For each block, the mean of its shares of the paths that it is on.
class BlockCosts {
 public:
  explicit BlockCosts(const Function& function)
      : function_(function), cycles_(function.blocks().size()), passes_(cycles_.size()) {}

  void add(const Path& path, double cycles) {
    double length = 0;
    for (const BlockIndex block : path.blocks) length += function_.instructions[block].size();
    for (const BlockIndex block : path.blocks) {
      passes_[block] += path.frequency;
      cycles_[block] +=
          path.frequency * cycles * function_.instructions[block].size() / std::max(length, 1.0);
    }
  }

  double of(BlockIndex block) const { return cycles_[block] / passes_[block]; }

 private:
  const Function& function_;
  std::vector<double> cycles_;
  std::vector<double> passes_;
};

}  // namespace

void find_own_cycles(Function& function, PathCoster& coster) {
  BlockCosts costs(function);
  std::vector<double> hottest(function.loops.size());
  bool has_placeholder = false;
  for (const Path& path : likely_paths(function)) {
    const Result<Prediction> prediction = coster.cost(path, function);
    if (!prediction) {
      function.error = explain_refusal(path, function, coster.model());
      return;
    }
    costs.add(path, prediction->cycles);
    has_placeholder |= prediction->has_placeholder;
    if (!path.repeats) continue;
    const double cycles = path.frequency * prediction->cycles;
    for (std::size_t i = 0; i < hottest.size(); ++i) {
      Loop& loop = function.loops[i];
      const auto is_inside = [&](BlockIndex block) { return loop.contains(block); };
      if (cycles <= hottest[i] || !std::ranges::all_of(path.blocks, is_inside)) continue;
      hottest[i] = cycles;
      loop.bottleneck = prediction->bottleneck;
      loop.hottest_path = path.blocks;
    }
  }
  if (has_placeholder)
    function.notes.emplace_back("The model has only a placeholder for one of its instructions.");

  std::vector<double>& cycles = function.block_cycles = misprediction_cycles(function);
  function.misprediction_cycles = std::reduce(cycles.begin(), cycles.end());
  for (BlockIndex block = 0; block < cycles.size(); ++block)
    cycles[block] += function.flow.blocks[block] * costs.of(block);
  function.self_cycles = std::reduce(cycles.begin(), cycles.end());
  for (Loop& loop : function.loops) {
    loop.cycles = 0;
    for (const BlockIndex block : loop.blocks) loop.cycles += cycles[block];
  }
}

}  // namespace cyclecast::estimate
