#include "kernels/cycles_per_byte.h"

#include <x86intrin.h>

#include <algorithm>
#include <optional>
#include <random>

#include "kernels/arrays.h"
#include "kernels/call_clock.h"

namespace cyclecast::bench {

std::vector<double> cycles_per_byte(std::span<const Kernel> kernels) {
  std::mt19937 random(1);
  // Sizes that vary in a fresh order keep the loop's exit unpredictable at both lengths alike.
  std::array<std::size_t, 16> cuts{};
  for (std::size_t call = 0; call < cuts.size(); ++call) cuts[call] = 256 * (call % 4);
  // At some addresses the arrays collide with the stack in the cache, so turns use different ones.
  static std::array<std::optional<Arrays>, 7> places;
  const auto set_up = [&](std::size_t index) -> Job {
    Arrays* arrays = &places[random() % places.size()].emplace(kernels[index].elements);
    return [&, arrays, index](Part part) {
      std::ranges::shuffle(cuts, random);
      for (const std::size_t cut : cuts) {
        arrays->call(kernels[index], (part == Part::whole ? Arrays::size : Arrays::size / 2) - cut);
        _mm_lfence();
      }
    };
  };
  std::vector<double> cycles = cycles_of_jobs(kernels.size(), set_up, std::chrono::milliseconds(2));
  for (double& figure : cycles) figure /= cuts.size() * Arrays::size;
  return cycles;
}

}  // namespace cyclecast::bench
