// The GitHub Action's script, on a local repository that is checked out as actions/checkout does
// it.
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

class Action : public ::testing::Test {
 protected:
  /// Each benchmark takes as many rounds as its file says.
  void SetUp() override {
    scratch_.write("origin/spin.c", R"(#include <stdio.h>
      int main(void) {
        unsigned long rounds, x = 3;
        if (scanf("%lu", &rounds) != 1) return 2;
        while (rounds--) x = x * x + 1;
        return x == 42;
      })");
    in_origin("git init -q -b main; echo 500000 | tee first >second; commit start");
  }

  void in_origin(const std::string& commands) const {
    const Outcome outcome =
        shell(fmt::format("{} cd {}; commit() {{ git add -A; git commit -qm $1; }}; {}", set_up,
                          scratch_.path("origin"), commands));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// Fetches only the commit itself, and runs the script with these further variables.
  Outcome run(const std::string& ref, const std::string& variables) const {
    return shell(
        fmt::format(R"({0} cd {1}; rm -rf checkout summary; git init -q checkout; cd checkout
        git remote add origin file://{1}origin; git fetch -q --depth=1 origin {2}; git checkout -q FETCH_HEAD
        export GITHUB_SHA=$(git rev-parse HEAD) GITHUB_STEP_SUMMARY={1}summary GITHUB_OUTPUT={1}output
        export GITHUB_WORKSPACE=$PWD RUNNER_TEMP={1} INPUT_CYCLECAST=cyclecast INPUT_MCPU=haswell INPUT_FAIL_ABOVE=10
        export INPUT_BUILD='gcc -O1 spin.c -o spin' INPUT_BENCHMARKS='first one: ./spin <first
          second: ./spin <second'
        {3} {4}/action/run)",
                    set_up, scratch_.path(), ref, variables, SOURCE_DIR));
  }

  std::string summary() const { return read_file(scratch_.path("summary")); }

  static constexpr const char* set_up =
      "set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com "
      "GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.com;";
  Scratch scratch_;
};

TEST_F(Action, BlamesAPullRequestOnlyForItsOwnChange) {
  // After the branch has left, another commit slows the second benchmark.
  in_origin(R"(git checkout -qb change; echo 1000000 >first; commit change
      git checkout -q main; echo 2000000 >second; commit other
      git checkout -qb merged; git merge -q --no-edit change)");
  const Outcome outcome = run("merged", "GITHUB_EVENT_NAME=pull_request");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(summary(), ::testing::ContainsRegex(
                             "\\| fails \\|[^\n]*`first one` \\|\n\\| passes \\|[^\n]*`second`"));
  EXPECT_EQ(shell(fmt::format("cd {}; . ./output; cmp $report summary", scratch_.path())).status,
            0);
  EXPECT_FALSE(std::filesystem::exists(scratch_.path("checkout/spin")));

  EXPECT_EQ(run("change", "GITHUB_EVENT_NAME=pull_request").status, 1);
  EXPECT_THAT(summary(), HasSubstr("not the pull request's merge commit"));
}

TEST_F(Action, APushIsComparedWithWhatItReplaced) {
  in_origin(
      "git rm -q second; commit before; echo 900000 >first; commit slower; echo 7 >second; commit "
      "added");
  const std::string push =
      "GITHUB_EVENT_NAME=push BEFORE_PUSH=$(git -C ../origin rev-parse main~2)";
  EXPECT_EQ(run("main", push + " INPUT_FAIL_ABOVE=").status, 0);
  EXPECT_THAT(summary(),
              ::testing::ContainsRegex(
                  "\\+[4-9][0-9.]+%[^\n]*`first one`.*`second` does not run in the base"));
}

TEST_F(Action, AFailedBuildOrBenchmarkIsNoPass) {
  in_origin("echo none >first; commit broken");
  const std::pair<const char*, const char*> cases[] = {
      {"INPUT_BUILD=false", "the build of the base failed"},
      {"INPUT_BENCHMARKS='a: ./spin <first'", "the benchmark a failed"},
      {"INPUT_BENCHMARKS=./spin", "expected NAME: COMMAND"},
      {"INPUT_BASE=nowhere", "cannot fetch the base nowhere"}};
  for (const auto& [variables, reason] : cases) {
    EXPECT_EQ(run("main", std::string("GITHUB_EVENT_NAME=push ") + variables).status, 1);
    EXPECT_THAT(summary(), HasSubstr(reason));
  }
}

}  // namespace
}  // namespace cyclecast::testing
