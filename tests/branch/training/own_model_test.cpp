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
