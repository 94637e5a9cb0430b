#include <fmt/core.h>

#include "testing.h"

namespace cyclecast::testing {
namespace {

const std::string data = " tests/calibration/linear/sequences-v1.csv --mcpu skylake ";

TEST(LinearCommands, EveryKindTrainsAndPredicts) {
  const Scratch scratch;
  const std::string model = scratch.path("model.json");
  for (const char* kind : {"static", "pairs", "two-stage", "height", "weighted-height",
                           "longest-path", "weighted", "maximum", "svr"}) {
    const Outcome trained =
        shell(fmt::format("cyclecast blocks train {} --kind {} -o {}", data, kind, model));
    ASSERT_EQ(trained.status, 0) << trained.err;
    const Outcome predicted = shell("cyclecast predict --hex 488b00 --model " + model);
    EXPECT_THAT(predicted.out, HasSubstr(fmt::format("skylake ({} model, fitted to", kind)));
    EXPECT_THAT(predicted.out, HasSubstr("fallback"));
  }
}

TEST(LinearCommands, ASetThatIsNewerCutOffOrOutOfRangeIsNoticed) {
  const auto complaint = [](const std::string& filter) {
    return shell(filter +
                 " tests/calibration/linear/sequences-v1.csv |"
                 "cyclecast blocks train - --kind static --mcpu skylake -o /dev/null")
        .err;
  };
  EXPECT_THAT(complaint(R"(sed '1s/"version":1/"version":2/')"), HasSubstr("version 2 is newer"));
  EXPECT_THAT(complaint(R"(sed '1s/"shard":.1/"shard":[9/')"), HasSubstr("out of range"));
  EXPECT_THAT(complaint("head -c -4"), HasSubstr(":202: the row is cut off"));
  EXPECT_THAT(complaint("head -n 102"), HasSubstr("only 100 of the 200 rows"));
}

TEST(LinearCommands, TheTableHasTheBaselineAndBothRivals) {
  const Outcome table = shell("cyclecast blocks evaluate --table" + data);
  EXPECT_EQ(table.status, 0) << table.err;
  for (const char* part : {"variance class", "| zero baseline", "100.0%",
                           "| static + pairs, 2 stages", "| SVR on", "| main model", "| llvm-mca"})
    EXPECT_THAT(table.out, HasSubstr(part));
}

TEST(LinearCommands, LeaveOutTimingsThatAreNotCleanOnRequest) {
  const Scratch scratch;
  const std::string command =
      "cyclecast blocks evaluate --all --mcpu skylake --worst 5 " +
      scratch.write("data.csv", "hex,cycles,clean\n480fafc9,3,1\n480fafc0,777,0\n");
  const Outcome all = shell(command);
  EXPECT_THAT(all.err, HasSubstr("1 of its timings are not clean"));
  EXPECT_THAT(all.out, HasSubstr("777.0"));
  const Outcome clean = shell(command + " --clean");
  EXPECT_EQ(clean.status, 0) << clean.err;
  EXPECT_THAT(clean.out, Not(HasSubstr("777.0")));
}

TEST(LinearCommands, RefuseBadDataAndPointlessOptions) {
  const Scratch scratch;
  const auto train = [&](const char* rows, const char* options = "") {
    return shell(fmt::format("cyclecast blocks train --kind static {} -o {} {}",
                             scratch.write("data.csv", rows), scratch.path("model.json"), options));
  };
  EXPECT_THAT(train("hex,cycles\n90,1\n9z,1\n").err, HasSubstr("data.csv:3"));
  EXPECT_THAT(train("hex,cycles\n90,0\n").err, HasSubstr("data.csv:2"));
  EXPECT_EQ(train("hex,cycles\n").status, 1);
  EXPECT_EQ(train("90,1\n", "--gamma 1").status, 2);
  EXPECT_FALSE(std::filesystem::exists(scratch.path("model.json")));
}

}  // namespace
}  // namespace cyclecast::testing
