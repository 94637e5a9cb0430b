// bench-linear-speed MODEL: the time that a model takes for a decoded sequence of 8 instructions,
// through the public API.
#include <fmt/core.h>
#include <cyclecast/cyclecast.hpp>

#include <algorithm>
#include <chrono>

#include "timing/generate/sequences.h"

int main(int argc, char** argv) {
  using namespace cyclecast;
  const auto model = Model::load(argc == 2 ? argv[1] : "");
  if (!model) {
    fmt::print(stderr, "usage: bench-linear-speed MODEL\n{}\n", model.error());
    return 2;
  }
  Predictor predictor(*model);
  std::vector<std::array<Instruction, 8>> blocks(1000);
  for (std::size_t seed = 0; seed < blocks.size(); ++seed)
    if (!predictor.decode(timing::random_sequence(seed, 8, false), blocks[seed])) return 1;

  std::vector<double> nanoseconds;
  double cycles = 0;
  for (int pass = 0; pass < 2001; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    for (const auto& block : blocks)
      if (const auto prediction = predictor.predict(block)) cycles += prediction->cycles;
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
    nanoseconds.push_back(took.count() / blocks.size());
  }
  std::ranges::sort(nanoseconds);
  fmt::print("{:.1f} ns per sequence in the median pass; they average {:.2f} cycles\n",
             nanoseconds[nanoseconds.size() / 2], cycles / (nanoseconds.size() * blocks.size()));
}
