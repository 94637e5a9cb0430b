// From a project's build and workload to a model of its own, and what the plugin makes of that.
#include "branch/running.h"
#include "support/json.h"

namespace cyclecast::testing {
namespace {

/// A project whose makefile ignores the caller's flags. Its two tests lean opposite ways, and
/// against what the built-in model expects of a test for equality.
const std::string project = R"sh(mkdir "$T/my project"; cd "$T/my project"; unset CC CXX
    printf 'override CFLAGS = -O2 -Werror\ncount: count.o\n' >Makefile
    echo 'static volatile int seen;
      __attribute__((noinline)) void mostly(int n) { if (n == 7) seen = n; }
      __attribute__((noinline)) void rarely(char* p) { if (p) seen = *p; }
      int main(int argc, char** argv) {
        for (int i = 0; i < 1000; i++) mostly(7 * (i % 50 != 0)), rarely(argv[i % 50 != 0]);
        return argc > 1; }' >count.c
    learn() { cyclecast branches learn --output our.model "$@" 2>&1; }
    )sh";

TEST(Learn, TheModelOutlivesAnEdit) {
  const std::string remarks = run(project + R"sh(
      learn --build 'make -B' --run ./count --run ./count >log
      sed -i 's/mostly/renamed/g; s/seen = n;/seen += n;/; 1i // A new line.' count.c
      eval "clang-22 -O2 $(cyclecast flags --model our.model) -Rpass=cyclecast -c count.c" 2>&1)sh");
  EXPECT_THAT(remarks, ::testing::ContainsRegex("count.c:3:[0-9]+: remark: [a-z ]*9[0-9][.]"));
  EXPECT_THAT(remarks, ::testing::ContainsRegex("count.c:4:[0-9]+: remark: [a-z ]*[0-9][.]"));
}

TEST(Learn, ABuildThatNamesNoLevelIsOptimized) {
  EXPECT_EQ(run(project + R"sh(
      for level in '' -O2; do learn --build "\$CC $level count.c" --run ./a.out >log; cat our.model.counts/*.bc | cksum; done |
        uniq | wc -l)sh"),
            "1\n");
}

TEST(Learn, CountsOnlyTheRunsOfTheLatestCall) {
  EXPECT_EQ(run(project + R"sh(
      for call in 1 2; do learn --build 'make -B && ./count' --run ./count >log; done
      cyclecast branches features our.model.counts | grep -c ',mostly,.*,980,20,')sh"),
            "1\n");
}

TEST(Learn, SaysWhichStepFailedAndKeepsTheEarlierModel) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"--build 'exit 3' --run ./count", "--build: 'exit 3' ended with status 3"},
           {"--build true --run ./count", "compiled no branch with clang-22"},
           {"--build make --run './count 1'", "--run: './count 1' ended with status 1"},
           {"--build make --run true", "no command ran a program"}})
    EXPECT_THAT(run(fmt::format(R"sh({}
        learn --build make --run ./count >log; cp -r our.model our.model.counts ..; rm count count.o
        learn {} || {{ cmp our.model ../our.model; diff -r our.model.counts ../our.model.counts; }}
        ls -d our.*)sh",
                                project, arguments)),
                ::testing::AllOf(HasSubstr(message),
                                 ::testing::EndsWith("\nour.model\nour.model.counts\n")));
}

TEST(Learn, ReplacesOnlyItsOwnCounts) {
  EXPECT_EQ(run(project + R"sh(
      eval "clang-22 -O1 $(cyclecast flags --collect our.model.counts) count.c"; ./a.out
      for name in mine.bc mine.counts notes; do echo mine >our.model.counts/$name; done
      md5sum our.model.counts/* >sums
      learn --build 'make -B' --run ./count >log; sed -i s/50/40/g count.c
      learn --build 'make -B' --run ./count >log
      md5sum --check --quiet sums; ls our.model.counts | wc -l)sh"),
            "7\n");
}

TEST(Learn, KeepsAFileThatTheBuildMadeUnderTheOutputsName) {
  EXPECT_THAT(
      run(project + "learn --build 'make; echo built >our.model' --run ./count || cat our.model"),
      ::testing::AllOf(HasSubstr("would replace"), ::testing::EndsWith("built\n")));
}

/// `profile KIND` profiles stale.c with -fKIND-generate and $CC.
const std::string profiled = R"sh(cp tests/branch/samples/stale.c $T; cd $T; V=${V:-22}; CC=clang-$V
    profile() {
      $CC -O2 -f$1-generate stale.c; LLVM_PROFILE_FILE=raw ./a.out; rm a.out
      llvm-profdata-$V merge -o 'my profile' raw
    }
    learn() { cyclecast branches learn --llvm $V --output our.model "$@" 2>&1; }
    )sh";

TEST(LearnFromProfile, AnEditedFunctionGetsItsMeasuredWeightsBack) {
  for (const int llvm : {19, 22})
    for (const char* kind : {"profile", "profile-instr"})
      EXPECT_THAT(
          run(fmt::format(R"sh(V={0}; {1} profile {2}
          learn --build "$CC -O2 -Werror -c stale.c" --profile 'my profile'
          $CC -O2 -w -DEDITED -fprofile-use='my profile' $(cyclecast flags --llvm $V --model our.model) \
            -Rpass=cyclecast -S -emit-llvm -o edited.ll stale.c 2>&1
          llvm-extract-22 --func=edited edited.ll | opt-22 -disable-output -passes='print<branch-prob>' 2>&1)sh",
                          llvm, profiled, kind)),
          ::testing::AllOf(HasSubstr("saved the counts of 4 functions"),
                           HasSubstr("long_loop: call count estimated at 1, 1 of 2 sites keep"),
                           ::testing::ContainsRegex("probability is [^\n]* = 9(7.[89]|8.0)[0-9]%")))
          << llvm << ' ' << kind;
}

TEST(LearnFromProfile, WarnsOfFunctionsThatNoLongerMatch) {
  EXPECT_THAT(run(profiled + R"sh( profile profile
      learn --build "$CC -O2 -DEDITED -c stale.c" --profile 'my profile')sh"),
              HasSubstr("stale.c: the profile does not match 3 of its functions"));
}

TEST(LearnFromProfile, SaysWhatIsWrongAndWritesNoModel) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "--run or --profile is required"},
           {"--profile 'my profile' --run true", "excludes"},
           {"--profile missing", "missing: no such file"},
           {"--profile raw", "raw: not an indexed profile; make one with `llvm-profdata merge`"},
           {"--profile 'my profile'", "my profile: it has no counts for any branch"}})
    EXPECT_THAT(run(fmt::format(R"sh({} profile profile
        echo 'int other(int* p) {{ if (p) *p = 1; return 0; }}' >other.c
        learn --build "$CC -O2 -c other.c" {} || test ! -e our.model)sh",
                                profiled, arguments)),
                HasSubstr(message));
}

TEST(AsWritten, ScoresWhatThePluginWrites) {
  const auto weighted_misses = [](const char* share_in_100) {
    // The model learns the share, and the plugin overrules the source only if that is lopsided.
    const Json study = Json::parse(run(fmt::format(R"sh(cd $T
        echo 'static volatile int seen;
          __attribute__((noinline)) void f(int n) {{ if (n % 100 < {}) seen = n; }}
          int main(void) {{ for (int i = 0; i < 1000; i++) f(i); }}' >a.c
        clang-22 -O2 $(cyclecast flags --collect counts) a.c; ./a.out
        cyclecast branches train counts --kind tree --parameter min_child_weight=0 -o model >log
        cyclecast branches evaluate counts --model model --as-written --json)sh",
                                                   share_in_100)));
    return study["predictors"]["model"]["mean"]["weighted"].get<double>();
  };
  // Half of all executions are the loop's, which is predicted almost without a miss.
  EXPECT_NEAR(weighted_misses("20"), 20 / 2.0, 0.1);
  EXPECT_NEAR(weighted_misses("45"), 55 / 2.0, 0.1);
}

}  // namespace
}  // namespace cyclecast::testing
