#include "browser.h"
#include "support/files.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

/// Chains through memory of one `add [BASE+N], r8`, each taking ten cycles, in BHive's units.
std::string slow_forwarding() {
  std::string rows = "hex,cycles\n";
  for (int offset = 8; offset < 128; offset += 8)
    for (int base : {0, 1, 2, 3, 6, 7})
      rows += fmt::format("4c01{:02x}{:02x},1000\n", 0x40 + base, offset);
  return rows;
}

TEST(BlocksTrain, MakesAModelThatPredictAndEvaluateUse) {
  const Scratch scratch;
  const std::string data = scratch.write("data.csv", slow_forwarding()) + " --scale 0.01 ";
  const std::string model = scratch.path("new.model");
  ASSERT_EQ(shell("cyclecast blocks train --mcpu skylake " + data + "--output " + model).status, 0);
  const auto cycles_of = [&](const std::string& hex) {
    return std::stod(shell("cyclecast predict --hex " + hex + " --model " + model).out);
  };
  EXPECT_NEAR(cycles_of("4c010f"), 10, 0.2);  // add [rdi], r9
  EXPECT_EQ(cycles_of("4c01c8"), 1);          // The addition itself is not blamed.

  EXPECT_THAT(page_of("cyclecast blocks evaluate --no-llvm-mca " + data + "--model " + model),
              ::testing::ContainsRegex("Predicted against measured.*<circle.*Variance.*<rect"));

  const Json scores =
      Json::parse(shell("cyclecast blocks evaluate --json " + data + "--model " + model).out);
  ASSERT_EQ(scores["models"].size(), 4);
  EXPECT_LT(scores["models"][0]["mean_error"], 0.02);
  EXPECT_LT(scores["models"][0]["blocks"], 40);
  EXPECT_EQ(scores["models"][1]["name"], "its fast model");
  EXPECT_GT(scores["models"][2]["mean_error"], 0.3);
  EXPECT_EQ(scores["models"][3]["name"], "llvm-mca 22 for skylake");
}

TEST(BlocksTrain, NamesTheLineOfABadBlock) {
  const Scratch scratch;
  const Outcome outcome =
      shell("cyclecast blocks train --mcpu skylake --output " + scratch.path("m") + " " +
            scratch.write("data.csv", "90,0.25\n480f,1\n"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("data.csv:2: "));
}

}  // namespace
}  // namespace cyclecast::testing
