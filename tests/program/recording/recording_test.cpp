// `record` on real programs: what it counts, and what it leaves alone.
#include "program/recording/recording_fixture.h"

namespace cyclecast::testing {
namespace {

constexpr const char* stepping_program = R"(#include <stdio.h>
__attribute__((noinline)) long step(long x) { return x * x + 1; }
int main(void) {
  long x = 0, n = 0;
  if (scanf("%ld", &n) != 1) return 3;
  while (n--) x = step(x) & 255;
  printf("%ld\n", x);
})";

TEST_F(Record, CountsAnyCompilersProgramAndItsLibraries) {
  scratch.write("a.c", stepping_program);
  for (const std::string compiler : {"gcc", "clang-22"}) {
    const Outcome outcome =
        run(compiler + " -O1 -g a.c && echo 1000 | cyclecast record -o run.json -- ./a.out");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, run("echo 1000 | ./a.out").out);
    const recording::Recording recorded = result();
    const flow::Block& block = function_called(recorded, "step").blocks.at(0);
    EXPECT_EQ(block.count, 1000);
    EXPECT_EQ(block.code.back(), 0xc3);
    EXPECT_EQ(block.instructions.at(0).place.line, 2);
    EXPECT_THAT(function_called(recorded, "printf").object, HasSubstr("libc"));
    EXPECT_EQ(recorded.unread_instructions, 0);
  }
}

TEST_F(Record, AddsUpChildProcessesAndCountsNothingTwice) {
  scratch.write("a.c", R"(#include <unistd.h>
    #include <sys/wait.h>
    volatile int sink;
    __attribute__((noinline)) void step(void) { ++sink; }
    int main(void) {
      for (int i = 0; i < 100; i++) step();
      if (fork()) wait(0);
      for (int i = 0; i < 10; i++) step();
    })");
  ASSERT_EQ(run("gcc -O1 a.c && cyclecast record -o run.json -- ./a.out").err, "");
  EXPECT_EQ(function_called(result(), "step").blocks.at(0).count, 120);
}

TEST_F(Record, SaysWhyThereIsNoRecordingAndKeepsTheOldOne) {
  scratch.write("a.c", stepping_program);
  scratch.write("wide.c", R"(int main(void) { __asm__("vpaddd %zmm1, %zmm0, %zmm0"); })");
  scratch.write("crash.c", "int main(void) { return *(volatile int*)0; }");
  scratch.write("script", "#!/no/such/interpreter\n");
  const std::string old = R"({"format": "cyclecast-recording"})";
  scratch.write("run.json", old);
  ASSERT_EQ(run("gcc a.c && gcc wide.c -o wide && gcc crash.c -o crash && chmod +x script").status,
            0);
  for (const auto& [command, cause] :
       {std::pair("cyclecast record -o run.json -- ./wide",
                  "cannot run `vpaddd zmm0, zmm0, zmm1` in main"),
        {"cyclecast record -o run.json -- ./crash", "signal 11"},
        {"cyclecast record -o run.json -- ./none", "no such program"},
        {"cyclecast record -o run.json -- ./script", "could not be started"}}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(run("cyclecast record -o a.out -- ./a.out").status, 1);
  EXPECT_EQ(read_file(scratch.path("run.json")), old);
}

TEST_F(Record, KeepsARunThatExitsWithAnotherStatusThanZero) {
  // A shell would report a signal with the second.
  for (const int status : {3, 139}) {
    const Outcome outcome =
        run(fmt::format("cyclecast record -o run.json -- sh -c 'exit {}'", status));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                HasSubstr(fmt::format("status {}; its recording is in run.json", status)));
    EXPECT_EQ(result().exit_status, status);
  }
}

TEST_F(Record, RunsFromAMovedTreeWithNoValgrindOnThePath) {
  const std::string command =
      "PATH= 'my tree/bin/cyclecast' record -o run.json -- /bin/sh -c '/bin/echo hi'";
  EXPECT_THAT(
      run("mkdir -p 'my tree/bin'; cp " BINARY_DIR "/bin/cyclecast 'my tree/bin'; " + command).err,
      HasSubstr("the recorder is not here"));
  const Outcome outcome = run("cp -r " BINARY_DIR "/libexec 'my tree'; " + command);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.out, "hi\n");
}

TEST_F(Record, TwoRunsGiveTheSameFile) {
  EXPECT_EQ(
      run("for name in one two; do cyclecast record -o $name -- cksum /bin/sh; done; cmp one two")
          .status,
      0);
}

TEST_F(Record, TheProgramRunsFromItsRealPathWithItsUsualEffects) {
  scratch.write("state.db", "old");
  EXPECT_EQ(run("clang-22 -O2 -g " + case_path("runs/beside.c") +
                " && cyclecast record -o run.json -- ./a.out && cat results.txt state.db")
                .out,
            "saved\nresults\nnew state\n");

  // Neither a program that a shell starts nor a library that it opens may stop valgrind.
  scratch.write("bin/a.c", R"(#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    #include <stdlib.h>
    int main(int argc, char** argv) {
      Dl_info library;
      dladdr(dlsym(dlopen("$ORIGIN/a.so", RTLD_NOW), "main"), &library);
      printf("%s %s %s\n", argv[0], realpath("/proc/self/exe", 0), library.dli_fname);
    })");
  ASSERT_EQ(run("cd bin; clang-22 -g a.c -o where; clang-22 -g -shared -fPIC a.c -o a.so").err, "");
  for (const std::string command : {"where", "sh -c bin/where"}) {
    const Outcome outcome = run("PATH=$PATH:bin cyclecast record -o run.json -- " + command);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(outcome.out, run("PATH=$PATH:bin " + command).out);
  }
}

TEST_F(Record, ReplacesNeitherItsInputNorAFileThatTheProgramMade) {
  EXPECT_EQ(run("cyclecast record -o run.json -- sh -c 'echo mine >run.json'").status, 1);
  EXPECT_EQ(read_file(scratch.path("run.json")), "mine\n");
  scratch.write("run.json", R"({"format": "cyclecast-recording"})");
  EXPECT_THAT(run("cyclecast record -o run.json -- cat <run.json").err,
              HasSubstr("a file that the command reads"));
}

TEST_F(Record, AnInterruptLeavesNothingBehind) {
  EXPECT_EQ(run(R"(mkdir tmp; mkfifo started
      TMPDIR=$PWD/tmp cyclecast record -o run.json -- sh -c 'echo >started; sleep 1000' &
      read line <started; kill $!; wait $!; echo $?; ls -A . tmp)")
                .out,
            "143\n.:\nstarted\ntmp\n\ntmp:\n");
}

}  // namespace
}  // namespace cyclecast::testing
