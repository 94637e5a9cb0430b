// What the misses, mispredictions and system calls of a recording cost.
#include "estimate/recorded_runs.h"

namespace cyclecast::testing {
namespace {

using PricedRun = RecordedRuns;

Json loop_of(const Json& output, std::string_view function) {
  for (const Json& loop : output["loops"])
    if (loop["function"] == function) return loop;
  ADD_FAILURE() << "no loop in " << function;
  return {};
}

TEST_F(PricedRun, AMissCostsWhatTheCoreCannotHide) {
  const std::string run = record(case_path("runs/accesses.c"));
  const auto on = [&](const char* cpu) {
    return Json::parse(shell(fmt::format("cyclecast estimate --json --mcpu {} {}", cpu, run)).out);
  };
  const Json output = on("znver3");
  const auto per_load = [](const Json& from, const char* function) {
    return loop_of(from, function)["memory_cycles"].get<double>() / 100'000;
  };
  EXPECT_GT(per_load(output, "chain"), 200);
  EXPECT_LT(per_load(output, "gather"), per_load(output, "chain") / 4);
  EXPECT_LT(per_load(output, "stream"), per_load(output, "gather"));
  EXPECT_GT(per_load(output, "stream"), 2);
  EXPECT_LT(per_load(output, "short_chain"), 1);
  // Zen 5's description has the shorter latencies of memory and of a page walk.
  EXPECT_LT(per_load(on("znver5"), "chain"), 0.9 * per_load(output, "chain"));

  const auto advice = [&](const char* function) {
    return loop_of(output, function)["advice"][0]["text"].get<std::string>();
  };
  EXPECT_THAT(advice("chain"), HasSubstr("linked list"));
  EXPECT_THAT(advice("gather"), HasSubstr("Scattered loads"));
  EXPECT_THAT(advice("stream"), HasSubstr("streams"));
  EXPECT_THAT(advice("short_chain"), HasSubstr("chain of dependences"));
  EXPECT_NEAR(loop_of(output, "main")["page_faults"], 8192, 2);
  EXPECT_EQ(output["advice"][0]["part"], "kernel");
  EXPECT_NEAR(output["core_cycles"].get<double>() + output["memory_cycles"].get<double>() +
                  output["misprediction_cycles"].get<double>(),
              output["total_cycles"], 1000);
}

TEST_F(PricedRun, OnlyShuffledDataMispredicts) {
  const std::string source = edited_case("pattern.c", "r < 100", "r < 4");
  const std::string sorted = record(source, "", "sorted"), random = record(source, "", "random");
  const auto share = [](const Json& loop) {
    return loop["misprediction_cycles"].get<double>() / loop["total_cycles"].get<double>();
  };
  EXPECT_LT(share(loop_of(json_of("cyclecast estimate " + sorted), "count")), 0.01);
  const Json shuffled = loop_of(json_of("cyclecast estimate " + random), "count");
  EXPECT_GT(share(shuffled), 0.7);
  EXPECT_EQ(shuffled["advice"][0]["part"], "mispredictions");

  const Gate verdict = gate(sorted, random, "--symbol count");
  EXPECT_EQ(verdict.outcome(), "fails");
  EXPECT_NEAR(verdict.output["total"]["instruction_change"], 0, 0.5);
  EXPECT_THAT(verdict.err, HasSubstr("mostly in mispredictions"));
}

TEST_F(PricedRun, SmallerReadsFailThroughTheKernel) {
  const std::string source = scratch.write("reads.c", R"(#include <fcntl.h>
#include <unistd.h>
char buffer[1 << 16];
int main(void) {
  int file = open("/dev/zero", O_RDONLY);
  for (int at = 0; at < sizeof buffer;) at += read(file, buffer + at, SIZE);
})");
  const Gate verdict = gate(record(source, "-DSIZE=16384"), record(source, "-DSIZE=128"));
  EXPECT_EQ(verdict.outcome(), "fails");
  EXPECT_THAT(verdict.err, HasSubstr("mostly in system calls"));
  const Json& total = verdict.output["total"];
  EXPECT_EQ(total["new_system_calls"].get<int>() - total["old_system_calls"].get<int>(), 512 - 4);
}

}  // namespace
}  // namespace cyclecast::testing
