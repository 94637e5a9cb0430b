// Runs whose work is easy to lose or to count twice. Each is counted, or else says why it is not.
#include "program/recording/recording_fixture.h"

namespace cyclecast::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST_F(Record, KeepsTheWorkBeforeAnExec) {
  compile(case_path("runs/relay.c"));
  const recording::Recording recorded = record("./a.out fork");
  EXPECT_EQ(most_runs(function_called(recorded, "heavy")), 2'000'000);
  EXPECT_EQ(function_called(recorded, "main").calls, 2);
  EXPECT_THAT(recorded.gaps, IsEmpty());
}

TEST_F(Record, CountsAStaticAndStrippedParentOnce) {
  compile("-static -s " + case_path("runs/forks.c"));
  double most = 0;
  for (const flow::Function& function : record().code.functions)
    most = std::max(most, most_runs(function));
  EXPECT_EQ(most, 1'000'000);
}

TEST_F(Record, CountsAChildThatIsKilled) {
  compile(case_path("runs/worker.c"));
  const recording::Recording recorded = record("./a.out 123456");
  EXPECT_EQ(most_runs(function_called(recorded, "main")), 123'456);
  EXPECT_THAT(recorded.gaps, IsEmpty());
}

TEST_F(Record, WaitsForAChildThatOutlivesItsParent) {
  const recording::Recording recorded = record_source(R"(#include <unistd.h>
    volatile long sink;
    APART void late(void) { for (long i = 0; i < 3000000; i++) sink += i; }
    int main(void) {
      int ends[2];
      char byte;
      pipe(ends);
      if (fork()) return 0;
      close(ends[1]);
      read(ends[0], &byte, 1);
      late();
    })");
  EXPECT_EQ(most_runs(function_called(recorded, "late")), 3'000'000);
  EXPECT_THAT(recorded.gaps, IsEmpty());
}

TEST_F(Record, SaysThatAChildWasStillRunning) {
  const Outcome outcome = run(R"(mkfifo release
      cyclecast record -o run.json -- sh -c 'read line <release &'; echo >release)");
  EXPECT_THAT(outcome.err, HasSubstr("a gate cannot judge this run"));
  EXPECT_THAT(result().gaps, ElementsAre(HasSubstr("still running")));
}

TEST_F(Record, NoticesAChangeToAKernelThatCannotRunHere) {
  const auto built_with = [&](const std::string& flags) {
    compile(flags + " " + case_path("runs/dispatch.c"));
    return record();
  };
  const std::string padding =
      scratch.write("pad.c", "int more[999] = {1}; int pad() { return 7; }");
  const recording::Recording base = built_with("-O3");
  const auto changed = changed_hidden_code(base, built_with("-O3 -DSLOW"));
  ASSERT_EQ(changed.size(), 1);
  EXPECT_EQ(changed[0].symbol, "sum512");
  EXPECT_EQ(changed[0].extension, "AVX-512");
  EXPECT_THAT(changed_hidden_code(base, built_with("-O3 " + padding)), IsEmpty());
}

TEST_F(Record, NoticesAChangeAroundAHiddenKernelButNotInOtherIdleCode) {
  const std::string source = R"(volatile int sink;
    APART void helper(void) { sink = N; }
    APART void shared(void) { sink = N + 10; }
    APART void kernel(void) { __asm__("sha1msg1 %xmm0, %xmm1"); helper(); shared(); }
    APART void driver(void) { for (int i = 0; i < 100 * N; i++) kernel(); }
    APART void idle(void) { shared(); sink = N + 20; }
    int main(void) { if (sink) driver(), idle(); })";
  const recording::Recording before = record_source(source, "-DN=1");
  std::vector<std::string> names;
  for (const auto& code : changed_hidden_code(before, record_source(source, "-DN=2")))
    names.push_back(code.symbol);
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("helper", "driver"));
}

TEST_F(Record, FindsEachHiddenExtension) {
  const recording::Recording recorded = record_source(R"(
    void adx(void) { __asm__("adcx %rax, %rdx"); }
    void gfni(void) { __asm__("gf2p8affineqb $0, %xmm0, %xmm1"); }
    void vaes(void) { __asm__("vaesenc %ymm0, %ymm1, %ymm2"); }
    void clmul(void) { __asm__("vpclmulqdq $0, %ymm0, %ymm1, %ymm2"); }
    void aes(void) { __asm__("aesenc %xmm0, %xmm1; vaesenc %xmm0, %xmm1, %xmm2"); }
    int main(void) {})");
  std::vector<std::string> found;
  for (const recording::HiddenCode& code : recorded.hidden_code)
    if (code.object.ends_with("a.out")) found.push_back(code.symbol + " " + code.extension);
  EXPECT_THAT(found, ::testing::UnorderedElementsAre("adx ADX", "gfni GFNI", "vaes VAES",
                                                     "clmul VPCLMULQDQ"));
}

TEST_F(Record, AThreadThatWaitsForAnotherHardlySpins) {
  compile("-fopenmp " + case_path("runs/omp.c"));
  const recording::Recording recorded = record();
  // A machine under heavy load can still make it spin, and the recording must then say so.
  if (recorded.gaps.empty())
    EXPECT_GT(instructions_run(function_called(recorded, "main._omp_fn.0")),
              0.9 * instructions_run(recorded));
  else
    EXPECT_THAT(recorded.gaps, ElementsAre(HasSubstr("spinning")));
}

TEST_F(Record, SaysThatThreadsHaveMostlySpun) {
  const recording::Recording recorded = record_source(R"(#include <pthread.h>
    void* spin(void* nothing) { for (int i = 0; i < 5000; i++) __builtin_ia32_pause(); }
    int main(void) {
      pthread_t thread;
      pthread_create(&thread, 0, spin, 0);
      pthread_join(thread, 0);
    })");
  EXPECT_THAT(recorded.gaps, ElementsAre(HasSubstr("spinning")));
}

TEST_F(Record, KeepsGeneratedCodeEvenIfItIsOverwritten) {
  const recording::Recording recorded = record_source(R"(#include <string.h>
    #include <sys/mman.h>
    int main(void) {
      void (*code)(int) = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      memcpy(code, "\x0f\xaf\xc0\xff\xcf\x75\xf9\xc3", 8);  // imul, dec, jnz, ret
      code(1000);
      memcpy(code, "\x48\x01\xc0\xff\xcf\x75\xf9\xc3", 8);  // add, dec, jnz, ret
      code(300);
    })");
  std::map<std::string, double> loops;
  for (const flow::Function& function : recorded.code.functions)
    if (function.object == "[generated]")
      loops[to_hex(function.blocks[0].code)] = function.blocks[0].count;
  EXPECT_EQ(loops,
            (std::map<std::string, double>{{"0fafc0ffcf75f9", 1000}, {"4801c0ffcf75f9", 300}}));
  EXPECT_EQ(recorded.unread_instructions, 0);
}

TEST_F(Record, CountsAProgramWithNoDataSegment) {
  compile("-nostdlib -static " + case_path("runs/no-data-segment.s"));
  EXPECT_EQ(instructions_run(record()), 2 + 4 * 100'001 + 5);
}

TEST_F(Record, FollowsThreadsSignalsLongJumpsAndCoroutines) {
  compile(case_path("runs/multi.c"));
  for (const auto& [mode, calls] :
       {std::pair("many", 600), {"segv", 1000}, {"longjmp", 1000}, {"coro", 1000}}) {
    const recording::Recording recorded = record(fmt::format("./a.out {}", mode));
    EXPECT_EQ(function_called(recorded, "work").calls, calls) << mode;
    EXPECT_EQ(most_runs(function_called(recorded, "work")), 1000 * calls) << mode;
    EXPECT_THAT(recorded.gaps, IsEmpty()) << mode;
  }
}

TEST_F(Record, TakesAProgramWhoseNameIsLatin1) {
  compile("-nostdlib -static -o caf\xe9 " + case_path("runs/no-data-segment.s"));
  EXPECT_THAT(record("./caf\xe9").command, ElementsAre("./caf\uFFFD"));
  EXPECT_THAT(run("cyclecast estimate --mcpu skylake run.json").out, HasSubstr("_start"));
}

}  // namespace
}  // namespace cyclecast::testing
