// `estimate` and `diff` on recordings.
#include "browser.h"
#include "estimate/estimating.h"

namespace cyclecast::testing {
namespace {

constexpr const char* recursive_program = R"(#define APART __attribute__((noipa))
APART unsigned long chain(unsigned long x, unsigned long y, long n) {
  while (n--) x = x OPERATOR y + 1;
  return x;
}
APART long depth(long n) { return n ? depth(n - 1) * depth(0) + chain(n, 3, 10) : 1; }
APART long other(long n) { return chain(n, 3, n); }
APART void never(volatile long* p) { for (long i = 0; i < 1000000000; i++) ++*p; }
int main(void) { return chain(7, 3, ROUNDS) + depth(500) + other(1000) == 42; }
)";

class Recorded : public ::testing::Test {
 protected:
  std::string record(const std::string& name, char operation, int rounds) const {
    const Outcome outcome = shell(
        fmt::format("gcc -O1 -g '-DOPERATOR={}' -DROUNDS={} {} -o {p} && cyclecast record -o {r} "
                    "-- {p} && rm {p}",
                    operation, rounds, scratch_.write("a.c", recursive_program),
                    fmt::arg("p", scratch_.path("program")), fmt::arg("r", scratch_.path(name))));
    EXPECT_EQ(outcome.err, "");
    return scratch_.path(name);
  }
  static int gate(const std::string& arguments) {
    return shell("cyclecast diff --mcpu cascadelake --fail-above 10 " + arguments).status;
  }

 private:
  Scratch scratch_;
};

TEST_F(Recorded, RanksFunctionsLoopsAndLinesByTheirTotalCycles) {
  const std::string run = record("run", '*', 1'000'000);
  const Json output = json_of("cyclecast estimate " + run), hottest = output["functions"][0];
  EXPECT_EQ(hottest["name"], "chain");
  EXPECT_EQ(hottest["calls"], 502);
  EXPECT_NEAR(hottest["total_cycles"], 4.0 * 1'006'000, 100'000);
  EXPECT_EQ(output["loops"][0]["bottleneck"], "dependences");
  EXPECT_EQ(output["loops"][0]["iterations"], 1'006'000);
  EXPECT_EQ(output["lines"][0]["line"], 3);
  EXPECT_THAT(output.dump(), Not(HasSubstr("\"never\"")));
  // The caller of a recursion pays for all of its levels.
  EXPECT_GT(function_in(output, "main")["cycles"], hottest["total_cycles"]);
  EXPECT_THAT(shell("cyclecast estimate --mcpu cascadelake " + run).out,
              HasSubstr("a.c:3 in chain, bottleneck: dependences"));
  EXPECT_THAT(page_of("cyclecast estimate --mcpu cascadelake --top 3 " + run),
              ::testing::ContainsRegex("Loops.*a.c:3 in chain.*imul"));
}

TEST_F(Recorded, PredictShowsTheSameLoopsAsEstimate) {
  const std::string run = record("run", '*', 20'000);
  const Json estimated = json_of("cyclecast estimate " + run);
  const Json predicted = Json::parse(
      shell("cyclecast predict --json --mcpu cascadelake --top 8 --profile " + run).out);
  EXPECT_EQ(predicted["share_of"], "cycles");
  ASSERT_EQ(predicted["blocks"].size(), 8);
  for (std::size_t i = 0; i < 8; ++i) {
    const Json &block = predicted["blocks"][i], &loop = estimated["loops"][i];
    const double cycles = loop["total_cycles"];
    EXPECT_EQ(block["function"], loop["function"]);
    EXPECT_EQ(block.value("line", 0), loop.value("line", 0));
    EXPECT_EQ(block["bottleneck"], loop["bottleneck"]);
    EXPECT_NEAR(block["cycles"], cycles / loop["iterations"].get<double>(), 0.01);
    EXPECT_NEAR(block["share"], cycles / estimated["total_cycles"].get<double>(), 1e-5);
  }
}

TEST_F(Recorded, TheGateTellsMoreExecutionsFromCostlierOnes) {
  const std::string base = record("base", '*', 1'000'000),
                    longer = record("longer", '*', 1'500'000),
                    costlier = record("costlier", '/', 1'000'000);
  // The program's start takes a good part of so short a run, so it is left out.
  const Json more =
      json_of(fmt::format("cyclecast diff --symbol main {} {}", base, longer))["total"];
  EXPECT_NEAR(more["frequency_change"], 48, 3);
  EXPECT_NEAR(more["cost_change"], 0, 1);
  EXPECT_NEAR(more["instruction_change"], 48, 3);
  const Json divided = json_of(fmt::format("cyclecast diff {} {}", base, costlier))["total"];
  EXPECT_GT(divided["cost_change"], 200);
  EXPECT_NEAR(divided["frequency_change"], 0, 1);

  const std::string both = base + " " + longer;
  EXPECT_EQ(gate(both), 1);
  EXPECT_EQ(gate(longer + " " + base), 0);
  EXPECT_EQ(gate(both + " --ignore 'ch*'"), 0);
  EXPECT_EQ(gate(both + " --symbol main"), 1);
  EXPECT_EQ(gate(both + " --symbol nonesuch"), 1);
  EXPECT_EQ(gate(both + " --min-cycles 1e7"), 0);
  EXPECT_THAT(shell("cyclecast diff examples/histogram.c " + base).err,
              HasSubstr("record both, or neither"));
}

TEST(RecordedSample, ACpuThatLacksAnInstructionKeepsTheTotal) {
  const Scratch scratch;
  const std::string sample = "tests/program/recording/version-1.json",
                    wide = scratch.path("wide.json");
  ASSERT_EQ(shell(fmt::format("sed s/480fafff/c5fdfec1/ {} >{}", sample, wide)).status, 0);
  const Json output = Json::parse(shell("cyclecast estimate --json --mcpu nehalem " + wide).out);
  EXPECT_EQ(output["instructions"], 7003);
  EXPECT_GT(function_in(output, "step")["total_cycles"], 0);
  EXPECT_THAT(output["notes"].dump(), HasSubstr("cannot cost step"));
}

}  // namespace
}  // namespace cyclecast::testing
