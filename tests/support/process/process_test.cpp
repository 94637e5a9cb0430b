#include "support/process/process.h"

#include <csignal>

#include "support/files.h"
#include "support/process/temporary_folder.h"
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
  // The pause lets the caller tell the watchdog of its child, which nothing can do after SIGKILL.
  EXPECT_EXIT(run_process(holder_of(scratch.path("lock"),
                                    fmt::format("sleep 1; kill -9 {}; wait", getpid()))),
              ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(is_released(scratch.path("lock")));
}

TEST(ProcessDeathTest, ASignalStopsTheChildrenAndRemovesTheTemporaryFolders) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    for (const bool shares_streams : {false, true}) {
      const Scratch scratch;
      const auto interrupted = [&] {
        std::signal(signal, SIG_DFL);
        const TemporaryFolder folder(scratch.path("folder-"));
        write_file_atomically(folder.path() / "below/file", "text");
        const std::string script = fmt::format(
            "exec 9>\"$0\"; flock 9; sh -c 'kill -{} {}; exec sleep 1000'; :", signal, getpid());
        run_process({.arguments = {"sh", "-c", script, scratch.path("lock")},
                     .shares_streams = shares_streams});
      };
      EXPECT_EXIT(interrupted(), ::testing::KilledBySignal(signal), "");
      EXPECT_EQ(shell("cd " + scratch.path() + "; flock --nonblock lock ls").out, "lock\n");
    }
}

TEST(ProcessDeathTest, AnIgnoredSignalStaysIgnored) {
  const auto under_nohup = [] {
    std::signal(SIGHUP, SIG_IGN);
    std::exit(run_process({.arguments = {"sh", "-c", "kill -HUP $PPID $$; exit 7"}}).status);
  };
  EXPECT_EXIT(under_nohup(), ::testing::ExitedWithCode(7), "");
}

TEST(Process, AFailureNamesTheProgramAndTheCause) {
  EXPECT_THAT(failure_of([] { run_process({.arguments = {"no-such-program"}}); }),
              HasSubstr("cannot run no-such-program: No such file"));
  EXPECT_EQ(failure_of([] { output_of({.arguments = {"sh", "-c", "echo why >&2; exit 4"}}); }),
            "sh failed with status 4:\nwhy");
}

}  // namespace
}  // namespace cyclecast::testing
