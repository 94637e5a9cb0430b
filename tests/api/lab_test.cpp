// Timing several blocks in one call.
#include <cyclecast/lab.h>
#include <cyclecast/lab.hpp>

#include "testing.h"

namespace cyclecast::testing {
namespace {

#if defined(__x86_64__)
TEST(MeasureMany, KeepsTheOrderAndGoesOnAfterABadBlock) {
  const std::vector<std::uint8_t> one = *assemble("imul rax, rax"), bad = *assemble("ud2"),
                                  many = *assemble(".rept 20\nimul %rax, %rax\n.endr");
  const std::vector<std::span<const std::uint8_t>> blocks = {many, bad, one};
  const auto timed = measure_many(blocks, {.patience_seconds = 0});
  ASSERT_EQ(timed.size(), 3);
  ASSERT_TRUE(timed[0] && !timed[1] && timed[2]);
  EXPECT_GT(timed[0]->cycles, timed[2]->cycles);

  const cyclecast_code codes[] = {{one.data(), one.size()}, {bad.data(), bad.size()}};
  cyclecast_measurement results[2];
  char error[200];
  EXPECT_EQ(cyclecast_measure_many(codes, 2, nullptr, results, error, sizeof error), 1);
  EXPECT_GT(results[0].cycles, 0);
  EXPECT_EQ(results[1].cycles, 0);
  EXPECT_EQ(error, "block 1: " + timed[1].error());
}
#endif

TEST(MeasureMany, ABadSettingFailsEveryBlock) {
  const std::vector<std::uint8_t> code = {0x90};
  const std::vector<std::span<const std::uint8_t>> blocks = {code, code};
  const auto timed = measure_many(blocks, {.settings = {"nonsense"}});
  ASSERT_EQ(timed.size(), 2);
  ASSERT_FALSE(timed[0] || timed[1]);
  EXPECT_THAT(timed[1].error(), HasSubstr("nonsense"));

  char error[200];
  EXPECT_EQ(cyclecast_measure_many(nullptr, 1, nullptr, nullptr, error, sizeof error), 0);
  EXPECT_THAT(error, HasSubstr("null"));
}

}  // namespace
}  // namespace cyclecast::testing
