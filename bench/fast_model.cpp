// Fits the fast model's weights to the simulator, and says how well the shipped ones agree with it
// on every core. Only the blocks of the data files are read, not their timings.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "calibration/blocks/examples.h"
#include "cost/bounds/fast_model.h"
#include "cost/model/registry.h"
#include "cost/simulator/simulator.h"
#include "cost/simulator/workspace.h"
#include "program/input/tables/labelled.h"

namespace cyclecast {
namespace {

constexpr std::size_t blocks_from_each_file = 1500;
constexpr float agreement = 0.1F;

/// All are in shares of the simulator's cycles.
struct Row {
  cost::Terms terms;
  float lost;
};

training::Examples sample_of(const std::string& path) {
  std::vector<input::LabelledBlock> rows = input::read_labelled_blocks(path).blocks;
  std::ranges::shuffle(rows, std::mt19937(1));
  rows.resize(std::min(rows.size(), blocks_from_each_file));
  x86::Decoder decoder;
  training::Examples examples;
  for (const input::LabelledBlock& row : rows)
    if (const auto example = training::make_example(row.bytes, 1, decoder))
      examples.push_back(*example);
  return examples;
}

float error_of(const Row& row, const cost::Terms& weights) {
  return std::inner_product(weights.begin(), weights.end(), row.terms.begin(), -row.lost);
}

/// Coordinate descent on a loss that is square for small errors and linear for large ones. A weight
/// must stay between 0 and 1, or added work could make a block cheaper.
cost::Terms fit(std::span<const Row> rows) {
  constexpr int sweeps = 60;
  constexpr float small_error = 0.04F;
  cost::Terms weights{};
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t term = 0; term < weights.size(); ++term) {
      double slope = 0, curvature = 1e-9;
      for (const Row& row : rows) {
        const float error = error_of(row, weights);
        const double share = row.terms[term] / std::max(std::abs(error), small_error);
        slope += share * error;
        curvature += share * row.terms[term];
      }
      weights[term] = std::clamp<float>(weights[term] - slope / curvature, 0, 1);
    }
  }
  return weights;
}

/// Adds the rows that may be fitted to, and returns the share of the held-out ones that agree.
float label(const training::Examples& examples, const cost::CpuModel& cpu,
            cost::CoreWorkspace& workspace, std::vector<Row>& rows) {
  float held_out = 0, near = 0;
  for (const training::Example& example : examples) {
    cost::Analysis analysis;
    if (cost::analyse({example.block, example.mode}, cpu, workspace, analysis) != Error{}) continue;
    const float cycles = cost::simulate(analysis, cpu, cpu.parameters, workspace);
    Row row = {cost::loss_terms(analysis, cpu), 1 - analysis.largest_bound / cycles};
    for (float& term : row.terms) term /= cycles;
    if (!training::is_held_out(example.bytes)) {
      rows.push_back(row);
      continue;
    }
    ++held_out;
    near += std::abs(error_of(row, cost::fitted_weights)) <= agreement;
  }
  return near / held_out;
}

}  // namespace
}  // namespace cyclecast

int main(int argc, char** argv) try {
  using namespace cyclecast;
  if (argc < 2 || argv[1][0] == '-') {
    fmt::print(stderr, "Usage: bench-fast-model DATA...\n");
    return 2;
  }
  const std::vector<std::string> paths(argv + 1, argv + argc);
  std::vector<training::Examples> sets;
  std::ranges::transform(paths, std::back_inserter(sets), sample_of);
  const auto workspace = std::make_unique_for_overwrite<cost::CoreWorkspace>();
  std::vector<Row> rows;
  fmt::print("Held-out blocks within 10% of the simulator, for each file:\n");
  for (const cost::KnownCore& core : cost::known_cores()) {
    const cost::CpuModel cpu = cost::shipped_model(core.cpus.front().cpu);
    fmt::print("{:<16}", cpu.identity.cpu);
    for (const training::Examples& set : sets)
      fmt::print("{:7.1f}%", 100 * label(set, cpu, *workspace, rows));
    fmt::print("\n");
  }
  fmt::print("Weights for src/cost/bounds/fast_model.h: {:.3f}F\n", fmt::join(fit(rows), "F, "));
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-fast-model: {}\n", error.what());
  return 1;
}
