// `estimate` with samples beside a recording. The samples are made up, so no test depends on a
// clock.
#include "report/workload.h"

namespace cyclecast::testing {
namespace {

TEST(Measured, ShowsWhereTheSamplesDifferFromThePrediction) {
  const Scratch scratch;
  const std::string run = record_workload(scratch, "run.json"), program = scratch.path("program");
  const Json alone = json_of("cyclecast estimate " + run);
  const auto samples = [](int count, std::uint64_t address, const std::string& file) {
    std::string lines;
    while (count-- > 0)
      lines +=
          fmt::format("program 7 1.5: 1000000 cpu-clock: {:x} [unknown] ({})\n", address, file);
    return lines;
  };
  const auto loop_of = [&](const char* name) -> std::uint64_t {
    return function_in(alone, name)["loops"][0]["address"];
  };
  const std::string profile =
      scratch.write("perf.txt", samples(900, loop_of("multiply"), program) +
                                    samples(50, loop_of("walk"), program) +
                                    samples(50, 0x7f0000001000, "/lib/libwide.so") +
                                    samples(500, 0xffffffff81000000, "[kernel.kallsyms]"));
  const std::string command = fmt::format("cyclecast estimate {} --profile {}", run, profile);
  const Json measured = json_of(command)["measured"], first = measured["functions"][0];
  EXPECT_EQ(measured["samples"], 1000);
  EXPECT_EQ(measured["seconds"], 1);
  EXPECT_EQ(first["function"], "multiply");
  EXPECT_EQ(first["measured"], 0.9);
  EXPECT_EQ(first["is_significant"], true);
  const double predicted = function_in(alone, "multiply")["total_cycles"].get<double>() /
                           alone["total_cycles"].get<double>();
  EXPECT_NEAR(first["predicted"], predicted, 1e-5);
  EXPECT_NEAR(measured["agreement"], predicted + 0.05, 0.002);
  EXPECT_EQ(measured["loops"][0]["line"], 15);
  EXPECT_THAT(shell(command + " --mcpu cascadelake").out,
              HasSubstr("+5.0%  libwide.so (did not run in the recording)"));

  const std::string other = scratch.write("other.txt", samples(9, 0x1000, "/bin/other"));
  EXPECT_THAT(shell(fmt::format("cyclecast estimate {} --profile {}", run, other)).err,
              HasSubstr("profile the run that was recorded"));
  record_workload(scratch, "rebuilt.json", {.steps = 7});
  EXPECT_THAT(shell(command).err, HasSubstr("another build"));
}

TEST(Measured, APerfDataNeedsARecordingBesideIt) {
  const Scratch scratch;
  const std::string data = scratch.write("perf.data", "PERFILE2");
  EXPECT_THAT(shell("cyclecast estimate " + data).err, HasSubstr("pass a recording"));
  EXPECT_THAT(shell("cyclecast estimate tests/estimate/facts-1.o " + data).err,
              HasSubstr("only be compared with a recording"));
}

}  // namespace
}  // namespace cyclecast::testing
