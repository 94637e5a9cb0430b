// The source lines beside the instructions of `predict --explain`.
#include "report/workload.h"

namespace cyclecast::testing {
namespace {

TEST(SourceLines, StandBesideTheInstructions) {
  const Scratch scratch;
  const std::string run = record_workload(scratch, "run.json");
  for (const std::string& input : {scratch.path("program"), "--profile " + run}) {
    const std::string command =
        "cyclecast predict --explain --symbol multiply --mcpu haswell " + input;
    const std::string text = shell(command).out;
    EXPECT_THAT(text, ::testing::ContainsRegex("imul [a-z, ]+workload.c:15 +p1"));
    EXPECT_THAT(text, HasSubstr("workload.c:15  while (rounds--) x = x * x + 1;\n"));
    EXPECT_EQ(Json::parse(shell(command + " --json").out)["blocks"][0]["instructions"][0]["line"],
              15);
  }
  // The file is found from any folder, though the compiler was given a relative path.
  EXPECT_THAT(shell(fmt::format("cd {} && cyclecast predict program --explain --mcpu haswell",
                                scratch.path()))
                  .out,
              HasSubstr("at = next[at];"));
  EXPECT_THAT(shell("cyclecast predict --hex 480fafc9 --explain --mcpu haswell").out,
              Not(HasSubstr("source")));
}

}  // namespace
}  // namespace cyclecast::testing
