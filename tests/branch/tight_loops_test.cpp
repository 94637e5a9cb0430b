#include <fmt/core.h>

#include "branch/running.h"

namespace cyclecast::testing {
namespace {

/// The function as the back end gets it.
std::string optimized(const char* function, const char* flags) {
  return run(
      fmt::format("clang-22 -O2 {} -S -emit-llvm -o - tests/branch/samples/tight.c | "
                  "llvm-extract-22 -S --func={}",
                  flags, function));
}

TEST(TightLoops, AreLeftToLlvmButKeepTheirHints) {
  EXPECT_THAT(optimized("depth", "$F"), Not(HasSubstr("!prof")));
  const std::string count = optimized("count", "$F");
  EXPECT_THAT(count, HasSubstr(R"("branch_weights", !"expected")"));
  EXPECT_THAT(count, Not(HasSubstr(R"("branch_weights", i32)")));
  EXPECT_THAT(count, Not(HasSubstr("function_entry_count")));
}

TEST(TightLoops, IncludeTailRecursion) {
  // Its tail call becomes a loop, and rotating that would turn a predicted weight into extreme
  // odds.
  EXPECT_THAT(optimized("takeuchi", "$F"), Not(HasSubstr("!prof")));
}

TEST(TightLoops, MayCallMathFunctions) {
  EXPECT_THAT(optimized("sum_roots", "$F"), Not(HasSubstr("function_entry_count")));
}

TEST(TightLoops, KeepOnlyTheWeightsOfALargeSwitch) {
  const std::string machine = optimized("run_machine", "$F");
  EXPECT_THAT(machine, HasSubstr("], !prof"));
  EXPECT_THAT(machine, Not(::testing::ContainsRegex("br i1 [^\n]*!prof")));
}

TEST(TightLoops, DoNotIncludeALoopThatCalls) {
  EXPECT_THAT(optimized("report_all", "$F"), HasSubstr("function_entry_count"));
}

TEST(TightLoops, KeepTheWeightsThatAnOptionAsksFor) {
  for (const char* flags : {"$(cyclecast flags --all-sites)", "$(cyclecast flags --estimate)"})
    for (const char* function : {"count", "depth"})
      EXPECT_THAT(optimized(function, flags), HasSubstr(R"("branch_weights", i32)")) << flags;
}

}  // namespace
}  // namespace cyclecast::testing
