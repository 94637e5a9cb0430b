#include "calibration/blocks/evaluation.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "calibration/blocks/llvm_mca.h"

namespace cyclecast::training {

Contender evaluate_model(std::string name, const cost::CostModel& model, const Examples& examples,
                         Method method) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<float> predicted = predict_all(model, examples, method);
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  return {std::move(name), predicted, took.count() / examples.size(), score(examples, predicted)};
}

Contender evaluate_llvm_mca(const std::string& cpu, const Examples& examples) {
  std::vector<Bytes> blocks;
  for (const Example& example : examples) blocks.push_back(example.bytes);
  const McaRun run = run_llvm_mca(blocks, cpu);
  return {llvm_mca_name() + " for " + cpu, run.cycles, run.seconds * 1e9 / examples.size(),
          score(examples, run.cycles)};
}

std::vector<std::size_t> worst_blocks(const Contender& contender, const Examples& examples,
                                      std::size_t count) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < examples.size(); ++i)
    if (!std::isnan(contender.predicted[i])) indices.push_back(i);
  std::ranges::stable_sort(indices, std::greater(), [&](std::size_t i) {
    return std::abs(contender.predicted[i] / examples[i].cycles - 1);
  });
  indices.resize(std::min(count, indices.size()));
  return indices;
}

}  // namespace cyclecast::training
