#include "process/process.h"

#include <csignal>

#include "testing.h"

namespace cyclecast::testing {
namespace {

TEST(Process, PassesArgumentsEnvironmentFolderAndInput) {
  const ProcessResult result =
      run_process({.arguments = {"sh", "-c", "echo \"$0 $HOME\"; pwd; cat >&2; exit 3", "$a; b"},
                   .environment = {{"HOME", "elsewhere"}},
                   .folder = "/",
                   .input = std::string(1 << 20, 'x')});
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.out, "$a; b elsewhere\n/\n");
  EXPECT_EQ(result.err.size(), 1 << 20);
}

TEST(Process, IsKilledAtItsTimeLimit) {
  const Command slow{.arguments = {"sleep", "1000"}, .time_limit = std::chrono::milliseconds(20)};
  EXPECT_TRUE(run_process(slow).timed_out);
  EXPECT_THAT(failure_of([&] { output_of(slow); }), HasSubstr("sleep did not end"));
}

/// The shell's child holds a lock for as long as it lives, so taking that lock waits for its end.
Command holder_of(const std::string& lock, const std::string& then) {
  return {.arguments = {"sh", "-c", "exec 9>\"$0\"; flock 9; sleep 1000 & " + then, lock}};
}

bool is_released(const std::string& lock) {
  return std::filesystem::exists(lock) && shell("flock --wait 20 " + lock + " true").status == 0;
}

TEST(Process, TakesItsChildrenAlongAtTheTimeLimit) {
  const Scratch scratch;
  Command command = holder_of(scratch.path("lock"), "wait");
  command.time_limit = std::chrono::milliseconds(500);
  EXPECT_TRUE(run_process(command).timed_out);
  EXPECT_TRUE(is_released(scratch.path("lock")));
}

TEST(ProcessDeathTest, EndsWithItsChildrenWhenTheCallerIsKilled) {
  const Scratch scratch;
  EXPECT_EXIT(
      run_process(holder_of(scratch.path("lock"), fmt::format("kill -9 {}; wait", getpid()))),
      ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(is_released(scratch.path("lock")));
}

TEST(Process, AFailureNamesTheProgramAndTheCause) {
  EXPECT_THAT(failure_of([] { run_process({.arguments = {"no-such-program"}}); }),
              HasSubstr("cannot run no-such-program: No such file"));
  EXPECT_EQ(failure_of([] { output_of({.arguments = {"sh", "-c", "echo why >&2; exit 4"}}); }),
            "sh failed with status 4:\nwhy");
}

}  // namespace
}  // namespace cyclecast::testing
