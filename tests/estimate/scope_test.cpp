// Which part of two recordings the gate compares, and when it cannot judge them.
#include "estimate/recorded_runs.h"

namespace cyclecast::testing {
namespace {

using GateScope = RecordedRuns;

TEST_F(GateScope, AFunctionPaysOnlyForItsOwnCallsOfASharedCallee) {
  const std::string source = case_path("runs/region.c"),
                    base = record(source, "-DSETUP=1 -DLEN=64");
  const Gate longer = gate(base, record(source, "-DSETUP=1 -DLEN=256"), "--symbol measured");
  EXPECT_EQ(longer.outcome(), "fails");
  EXPECT_NEAR(longer.change(), 290, 30);
  const Gate set_up = gate(base, record(source, "-DSETUP=3 -DLEN=64"), "--symbol measured");
  EXPECT_EQ(set_up.outcome(), "passes");
  EXPECT_NEAR(set_up.change(), 0, 1);
}

TEST_F(GateScope, LazyBindingDoesNotMixItsCallers) {
  const std::string source = case_path("runs/lazy.c"), base = record(source, "-DN=1000");
  const Gate verdict = gate(base, record(source, "-DN=20000"), "--symbol tiny");
  EXPECT_EQ(verdict.outcome(), "passes");
  EXPECT_EQ(verdict.output["total"]["instruction_change"], 0);
  EXPECT_LT(verdict.output["total"]["new_total_cycles"], 30'000);
}

constexpr const char* staged_program = R"(#include <cyclecast/region.h>
volatile long sink;
__attribute__((ATTRIBUTE)) static inline void spin(long n) { while (n--) sink = sink * 3 + 1; }
int main(void) {
  spin(SETUP);
  for (int i = 0; i < CALLS; i++) {
    CYCLECAST_REGION_BEGIN("step");
    spin(WORK);
    CYCLECAST_REGION_END("step");
  }
  return STATUS;
})";

class StagedRun : public RecordedRuns {
 protected:
  std::string record_with(const std::string& flags) {
    return record(
        scratch.write("staged.c", staged_program),
        "-w -DATTRIBUTE=noipa -DSETUP=100000 -DCALLS=100 -DWORK=1000 -DSTATUS=0 " + flags);
  }
};

TEST_F(StagedRun, ARegionIsComparedInAllOrPerEntry) {
  const std::string base = record_with(""), set_up = record_with("-DSETUP=900000"),
                    fewer = record_with("-DCALLS=25 -DWORK=2000");
  EXPECT_NEAR(gate(base, set_up, "--symbol step").change(), 0, 0.5);
  EXPECT_NEAR(gate(base, fewer, "--symbol step").change(), -50, 2);
  const Gate per_call = gate(base, fewer, "--symbol step --per-call");
  EXPECT_EQ(per_call.outcome(), "fails");
  EXPECT_NEAR(per_call.change(), 100, 3);
  EXPECT_EQ(gate(base, record_with("-DWORK=3000"), "--ignore step").outcome(), "passes");
}

TEST_F(StagedRun, EstimateTellsARegionFromAMissingFunction) {
  const std::string estimate = "cyclecast estimate --mcpu skylake " + record_with("");
  EXPECT_THAT(shell(estimate + " --symbol step").err, HasSubstr("step is a region"));
  EXPECT_THAT(shell(estimate + " --symbol leap").err, HasSubstr("no function is called leap"));
}

TEST_F(StagedRun, ALostFunctionOrAnotherExitStatusCannotBeJudged) {
  const std::string base = record_with("");
  const Gate inlined = gate(base, record_with("-DATTRIBUTE=always_inline"), "--symbol spin");
  EXPECT_EQ(inlined.outcome(), "cannot judge");
  EXPECT_THAT(inlined.err, HasSubstr("only the old run calls spin"));

  const std::string failed = record_with("-DCALLS=1 -DSTATUS=3");
  EXPECT_THAT(gate(base, failed).err, HasSubstr("cannot judge: the old run exited with status 0"));
  // Without a limit it is a report, and only warns.
  const Outcome report = shell(fmt::format("cyclecast diff --mcpu skylake {} {}", base, failed));
  EXPECT_EQ(report.status, 0);
  EXPECT_THAT(report.err, HasSubstr("cannot judge"));
}

TEST_F(StagedRun, AGapOrAFullTreeOfCallsCannotBeJudged) {
  const std::string base = record_with("");
  Json file = Json::parse(read_file(base));
  constexpr int is_merged = 5;
  for (Json& context : file["contexts"]) context[is_merged] = true;
  const std::string merged = scratch.write("merged.json", file.dump());
  EXPECT_EQ(gate(base, merged).outcome(), "passes");
  EXPECT_THAT(gate(base, merged, "--symbol spin").err,
              HasSubstr("cannot judge: the run has too many chains of calls"));

  file["gaps"] = {"a child was lost"};
  EXPECT_THAT(gate(base, scratch.write("gap.json", file.dump())).err,
              HasSubstr("cannot judge: in the new run, a child was lost"));
}

TEST_F(StagedRun, BesideVersion1OnlyTheCountsAreCompared) {
  const std::string newer = record_with("");
  Json file = Json::parse(read_file(newer));
  file["version"] = 1;
  for (const char* member : {"contexts", "exit_status", "gaps", "hidden_code"}) file.erase(member);
  const std::string older = scratch.write("version-1.json", file.dump());
  for (const Gate& verdict : {gate(older, newer), gate(newer, older)}) {
    EXPECT_EQ(verdict.outcome(), "passes");
    EXPECT_EQ(verdict.change(), 0);
    EXPECT_THAT(verdict.output["notes"].dump(), HasSubstr("Only one recording has cache misses"));
  }
  EXPECT_EQ(gate(older, record_with("-DWORK=3000")).outcome(), "fails");
}

TEST_F(GateScope, AChangeOfCodeThatValgrindHidesCannotBeJudged) {
  const std::string source = edited_case("dispatch.c", "i < 500", "i < 20"),
                    base = record(source, "-O3"), slow = record(source, "-O3 -DSLOW");
  const Gate verdict = gate(base, slow);
  EXPECT_EQ(verdict.outcome(), "cannot judge");
  EXPECT_THAT(verdict.err, ::testing::ContainsRegex("AVX-512.*sum512"));
  EXPECT_EQ(gate(base, slow, "--ignore sum512").outcome(), "passes");
}

TEST_F(GateScope, GoogleBenchmarkIsComparedPerCall) {
  // The runs choose their iterations by the clock. Nothing below depends on what they choose.
  const auto record_with = [&](const std::string& rounds) {
    return record(case_path("runs/adaptive-benchmark.cc"), rounds + " -lbenchmark -lstdc++",
                  "--benchmark_min_time=0.1");
  };
  const std::string base = record_with("-DK=1"), slow = record_with("-DK=2");
  EXPECT_NEAR(gate(base, slow, "--symbol work --per-call").change(), 100, 5);
  EXPECT_NEAR(gate(base, slow, "--symbol work").change(), 100, 5);
  EXPECT_NE(gate(base, slow).outcome(), "passes");
}

}  // namespace
}  // namespace cyclecast::testing
