#include <fmt/core.h>

#include "testing.h"

namespace cyclecast::testing {
namespace {

/// A recipe that needs no download.
std::string recipe(const std::string& program, const std::string& run) {
  return fmt::format(
      "\xEF\xBB\xBF# As an editor on Windows saves it.\r\npackage: none\r\nlanguage: c\r\n"
      "build: echo 'int main() {{ throw 1; }}' | $CXX -o in-cpp -xc++ -\r\n"
      "build: $CC -o a '{}' && ./a\r\n\r\nprogram: {}\r\nrun: {}\r\n",
      case_path("branch_setjmp.c"), program, run);
}

Outcome corpus(const Scratch& scratch, const std::string& arguments, const char* variables = "") {
  return shell(fmt::format("{} cyclecast corpus {} --recipes {} --cache {}", variables, arguments,
                           scratch.path("recipes"), scratch.path("cache")));
}

TEST(Corpus, ReportsABrokenRecipeGoesOnAndResumes) {
  const Scratch scratch;
  scratch.write("recipes/bad.recipe", "package: none\ncolour: red\n");
  scratch.write("recipes/good.recipe", recipe("jump", "./a"));
  const Outcome first = corpus(scratch, "build -j1");
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.err, HasSubstr("bad.recipe:2: unknown key 'colour'"));
  EXPECT_THAT(first.err, HasSubstr("1 of 2 recipes failed: bad"));
  // Two inputs, and not the run that was part of the build.
  EXPECT_THAT(shell("cyclecast branches features " + scratch.path("cache/collected")).out,
              ::testing::ContainsRegex("jump,step,[0-9]+,0,2,1998,"));

  const Outcome second = corpus(scratch, "build --shard 2/2");
  EXPECT_EQ(second.status, 0);
  EXPECT_EQ(second.err, "[1/1] good: up to date\n");
  EXPECT_EQ(corpus(scratch, "build --shard 3/2").status, 2);
  EXPECT_THAT(corpus(scratch, "build good", "CORPUS_FLAGS=-O1").err, HasSubstr("good: built"));
}

TEST(Corpus, DeletesNoFolderThatItDidNotMake) {
  for (const char* name : {"cache/packages/good/mine", "cache/collected/jump/mine"}) {
    const Scratch scratch;
    scratch.write("recipes/good.recipe", recipe("jump", "./a"));
    const std::string mine = scratch.write(name, "mine");
    EXPECT_THAT(corpus(scratch, "build").err, HasSubstr("a folder that cyclecast did not make"));
    EXPECT_TRUE(std::filesystem::exists(mine));
  }
}

TEST(Corpus, CheckNoticesAProgramWhoseOutputThePluginChanges) {
  const Scratch scratch;
  scratch.write("recipes/same.recipe", recipe("same", "./a"));
  scratch.write("recipes/other.recipe", recipe("other", "cat ir") +
                                            "build: $CC -S -emit-llvm -o ir '" +
                                            case_path("branch_setjmp.c") + "'\n");
  const Outcome outcome = corpus(scratch, "check");
  EXPECT_THAT(outcome.err, HasSubstr("same: same output"));
  EXPECT_THAT(outcome.err, HasSubstr("other prints something else"));
  EXPECT_EQ(outcome.status, 1);
}

TEST(Corpus, EveryCommittedRecipeParses) {
  const Outcome outcome = shell("cyclecast corpus list");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("djpeg +libjpeg +libjpeg-turbo"));
}

}  // namespace
}  // namespace cyclecast::testing
