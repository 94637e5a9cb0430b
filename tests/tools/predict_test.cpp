#include "support/files.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

using ::testing::StartsWith;

TEST(Predict, TheFirstLineIsTheAnswer) {
  const Outcome outcome = shell("cyclecast predict examples/dot-product.s -mcpu=cascadelake");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, StartsWith("4.00 cycles per iteration, bottleneck: dependences, on "
                                      "cascadelake (shipped from measurements, "
                                      "not checked against timings)\n"));
}

TEST(Predict, LoopsWithKnownCyclesGetThem) {
  const auto rows = case_index("costs");
  ASSERT_GT(rows.size(), 20);
  for (const auto& row : rows) {
    const Outcome outcome = shell(
        fmt::format("cyclecast predict tests/cases/costs/{} --mcpu {} --json", row[0], row[1]));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const double cycles = Json::parse(outcome.out)["blocks"][0]["cycles"];
    EXPECT_NEAR(cycles / std::stod(row[2]), 1, std::stod(row[3]) / 100) << row[0];
  }
}

TEST(Predict, TakesEveryFormatThatTheManualNames) {
  const Outcome outcome = shell(R"(
      sed -n '/^## Formats/,/^Text may/p' docs/inputs.md | cut -s -d '|' -f 2 |
        grep -o '`[a-z][^`]*' | tr -d '`' | while read -r name; do
          echo "tried $name"
          cyclecast predict examples/dot-product.s --mcpu skylake --format "$name" >/dev/null
          [ $? != 2 ] || exit 1
        done)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("tried archive"));
}

TEST(Predict, PrintsATimelineAndComparesCpus) {
  const std::string command = "cyclecast predict examples/dot-product.s --mcpu haswell";
  const Json rows = Json::parse(
      shell(command + " --timeline --iterations 2 --json").out)["blocks"][0]["timeline"];
  ASSERT_EQ(rows.size() % 2, 0);
  EXPECT_EQ(rows.back()["iteration"], 1);
  for (const char* cycle : {"issued", "started", "finished", "retired"})
    EXPECT_TRUE(rows[0][cycle].is_number()) << cycle;
  EXPECT_THAT(shell(command + ",znver3").out, ::testing::ContainsRegex("5\\.00.*4\\.00"));
}

TEST(Predict, JsonHasTheDocumentedFields) {
  const Json json =
      Json::parse(shell("cyclecast predict --hex 480fafc9 --mcpu cooperlake --json --explain").out);
  EXPECT_EQ(json["cpu"], "cooperlake");
  const Json& block = json["blocks"][0];
  EXPECT_EQ(block["hex"], "480fafc9");
  EXPECT_EQ(block["mode"], "unrolled");
  EXPECT_EQ(block["cycles"], 3);
  EXPECT_EQ(block["latency"], 3);
  EXPECT_EQ(block["bottleneck"], "dependences");
  EXPECT_EQ(block["bounds"]["ports"], 1);
  EXPECT_EQ(block["instructions"][0]["ports"], "p1");
  EXPECT_EQ(block["instructions"][0]["critical"], true);
}

TEST(Predict, SaysWhatIsBorrowedOrGuessed) {
  const Outcome outcome = shell("cyclecast predict --hex f0ff0f --mcpu bdver1");
  EXPECT_THAT(outcome.out, HasSubstr("borrowed from bdver2"));
  EXPECT_THAT(outcome.out, HasSubstr("placeholder, not a measured cost, for `lock dec m32`"));
}

TEST(Predict, BadInputGetsOneMessageAndNoNumber) {
  const std::pair<const char*, const char*> cases[] = {
      {"--hex 480fafc", "odd"},
      {"tests/cases/bad_truncated.hex", "offset 9"},
      {"tests/cases/bad_no_instructions.s", "no instructions"},
      {"tests/cases/bad_isa_avx512.hex --mcpu znver3", "znver3 does not have `vaddps"},
      {"--hex 90 --mcpu skylak", "did you mean 'skylake'"},
      {"--hex 90 --model README.md", "README.md"}};
  for (const auto& [arguments, cause] : cases) {
    const Outcome outcome = shell(std::string("cyclecast predict ") + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
  EXPECT_EQ(shell("cyclecast predict --batch x --json").status, 2);
  EXPECT_EQ(shell("cyclecast predict --nonesuch").status, 2);
}

TEST(Batch, ABadRowHasAReasonAndTheRunGoesOn) {
  const Outcome outcome = shell(
      "printf 'hex\\n480fafc9\\n=1+2\\n480f\\n90\\n' | cyclecast predict --batch - --mcpu "
      "cooperlake");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              ::testing::MatchesRegex("hex,cycles,latency,bottleneck,mode,placeholder,error\n"
                                      "480fafc9,3.000,3.000,dependences,unrolled,0,\n"
                                      "'=1\\+2,,,,,,\"?line 3: [^\n]+\n"
                                      "480f,,,,,,line 4: byte offset 0: [^\n]+\n"
                                      "90,0.250,[^\n]+\n"));
}

TEST(Batch, ThreadsKeepTheOrder) {
  const Scratch scratch;
  std::string rows;
  for (int row = 0; row < 60'000; ++row) rows += fmt::format("4805{:08x}\n", row);
  const std::string command =
      "cyclecast predict --mcpu cooperlake --batch " + scratch.write("rows", rows);
  const Outcome one = shell(command);
  EXPECT_EQ(std::ranges::count(one.out, '\n'), 60'001);
  EXPECT_TRUE(shell(command + " --jobs 3").out == one.out);
}

TEST(Cpus, ListsEachWithItsSource) {
  const std::string list = shell("cyclecast cpus").out;
  EXPECT_THAT(list,
              ::testing::ContainsRegex("\nhaswell +Haswell +[0-9]+% +shipped from measurements"));
  EXPECT_THAT(list, ::testing::ContainsRegex("\nknl +as [a-z]+ +shipped[^\n]*borrowed"));
}

TEST(Cpus, ACalibrationComesFirst) {
  const Outcome outcome = shell(
      "mkdir -p $XDG_DATA_HOME/cyclecast &&"
      "cp tests/cost/version-1.model $XDG_DATA_HOME/cyclecast/skylake.model &&"
      "cyclecast predict --hex 480fafc9 --mcpu skylake");
  EXPECT_THAT(outcome.out, StartsWith("7.00 cycles per iteration, bottleneck: dependences, on "
                                      "skylake (calibrated here)"));
}

}  // namespace
}  // namespace cyclecast::testing
