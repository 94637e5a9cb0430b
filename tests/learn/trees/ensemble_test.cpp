#include "learn/trees/ensemble.h"

#include <cmath>

#include "testing.h"

namespace cyclecast::testing {
namespace {

using namespace trees;

/// Tree i adds 2 to the power i if feature 1 exceeds i.
Ensemble stumps(std::uint8_t count) {
  Ensemble ensemble;
  for (std::uint8_t i = 0; i < count; ++i) {
    ensemble.roots.push_back(ensemble.nodes.size());
    ensemble.nodes.insert(
        ensemble.nodes.end(),
        {{.step = 1, .feature = 1, .threshold = i}, {.value = 0}, {.value = std::ldexp(1.F, i)}});
  }
  return ensemble;
}

TEST(Trees, AddsEveryTreeOnceWhateverTheirNumber) {
  for (int count = 0; count < 20; ++count)
    for (const std::uint8_t value : {0, 5, 255})
      EXPECT_EQ(predict(stumps(count), std::array<std::uint8_t, 2>{255, value}),
                (1 << std::min<int>(count, value)) - 1);
}

TEST(Trees, AnEnsembleThatCouldLeaveItsMemoryIsUnsound) {
  EXPECT_TRUE(is_sound(stumps(2), 2));
  EXPECT_FALSE(is_sound(stumps(2), 1));
  for (const Node& last : {Node{.step = 1}, Node{.threshold = 3}, Node{.value = NAN}}) {
    Ensemble ensemble = stumps(2);
    ensemble.nodes.back() = last;
    EXPECT_FALSE(is_sound(ensemble, 2));
  }
  EXPECT_FALSE(is_sound({.roots = {0}}, 2));
}

}  // namespace
}  // namespace cyclecast::testing
