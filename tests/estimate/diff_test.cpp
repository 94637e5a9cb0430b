// `diff` on source, where there are no counts.
#include <regex>

#include "estimate/estimating.h"

namespace cyclecast::testing {
namespace {

std::string edited(const std::string& source, const char* pattern, const char* replacement) {
  return std::regex_replace(source, std::regex(pattern), replacement);
}

class Diff : public ::testing::Test {
 protected:
  std::string command(const std::string& before, const std::string& after) const {
    return fmt::format("cyclecast diff {} {}", scratch_.write("old/a.c", before),
                       scratch_.write("new/a.c", after));
  }
  int gate(const std::string& before, const std::string& after,
           const std::string& options = "") const {
    return shell(command(before, after) + " --mcpu cascadelake --fail-above 10% " + options).status;
  }

 private:
  Scratch scratch_;
};

TEST_F(Diff, ListsTheLargestChangeFirstAndFailsTheGate) {
  const std::string before =
      std::string("int same(int x) { return x + 1; } void gone(void) {}") + multiplies;
  const std::string after = edited(edited(before, "x \\+ 1;\n", "x / (n | 1);\n"), "gone", "fresh");
  const Json output = json_of(command(before, after));
  EXPECT_EQ(output["functions"][0]["name"], "power");
  EXPECT_GT(output["functions"][0]["cost_change"], 100);
  EXPECT_EQ(function_in(output, "same")["status"], "unchanged");
  EXPECT_EQ(function_in(output, "gone")["status"], "removed");
  EXPECT_EQ(function_in(output, "fresh")["status"], "added");
  EXPECT_EQ(gate(before, after), 1);
  EXPECT_EQ(gate(after, before), 0);
  EXPECT_EQ(gate(before, "// A comment.\n" + before), 0);
}

TEST_F(Diff, AChangeOfProbabilityAloneFailsNothing) {
  const std::string before =
      "long f(long x, long y) { if (__builtin_expect(x & 1, 0)) x = x / y / y; return x; }";
  const std::string after = edited(before, "1, 0", "1, 1");
  EXPECT_GT(json_of(command(before, after))["functions"][0]["change"], 100);
  EXPECT_EQ(gate(before, after), 0);
}

TEST_F(Diff, ALoopThatIsEnteredMoreOftenIsAChangeOfFrequency) {
  const std::string before = edited(
      multiplies, "= 1;", "= 1; if (__builtin_expect_with_probability(x < 9, 1, 0.9)) return 0;");
  EXPECT_GT(json_of(command(before, multiplies))["functions"][0]["frequency_change"], 300);
  EXPECT_EQ(gate(before, multiplies), 0);
}

TEST_F(Diff, ARiseBesideAnUnknownCostIsNotJudged) {
  const std::string before =
      "void* grab(long); void* f(long n, long size) { return grab(n * size); }";
  EXPECT_EQ(gate(before, edited(before, "n \\* size", "n / size")), 0);
}

TEST_F(Diff, AChosenFunctionIncludesItsCallees) {
  const std::string before = fmt::format(
      "__attribute__((noinline)) {}long caller(long x) {{ return power(x, x) + 3; }} void other() "
      "{{}}",
      multiplies);
  const std::string after = edited(before, "result \\* x", "result * result * x");
  EXPECT_EQ(gate(before, after, "--symbol caller"), 1);
  EXPECT_EQ(gate(before, after, "--symbol other"), 0);
}

TEST_F(Diff, AConstantTripCountIsCost) {
  const std::string before = edited(multiplies, "while \\(n--\\)", "for (n = 0; n < 100; n++)");
  const Json change = json_of(command(before, edited(before, "100", "200")))["functions"][0];
  EXPECT_NEAR(change["cost_change"], 100, 5);
}

TEST_F(Diff, ALoopIsMatchedAcrossInlining) {
  const std::string apart = fmt::format(
      "static __attribute__((noinline)) {}long caller(long x, long n) {{ return power(x, n) + 3; "
      "}}",
      multiplies);
  const std::string inlined = "\n\n" + edited(apart, "noinline", "always_inline");
  EXPECT_EQ(gate(apart, inlined), 0);
  EXPECT_EQ(gate(inlined, apart), 0);
  const std::string slower = edited(inlined, "result \\* x", "result * result * x");
  const Json rise = json_of(command(apart, slower))["rises"][0];
  EXPECT_EQ(rise["unit"], "per iteration");
  EXPECT_NEAR(rise["old_cycles"], 4, 0.2);
  EXPECT_NEAR(rise["new_cycles"], 7, 0.2);
  EXPECT_EQ(gate(apart, slower, "--symbol caller"), 1);
  EXPECT_EQ(gate(apart, slower, "--ignore power"), 0);
  EXPECT_EQ(gate(apart, slower, "--min-cycles 5"), 0);
}

TEST_F(Diff, TheSameBranchesFailOnAPathThatIsNotTheShortest) {
  const std::string before =
      "int f(int* p, int y) { if (__builtin_expect(!p, 0)) return 0; return *p * y; }";
  EXPECT_EQ(gate(before, edited(before, "p \\* y", "p / y")), 1);
}

TEST_F(Diff, ANewLoopIsOnlyAWarning) {
  const std::string before = "long f(long** p) { return **p; }";
  const std::string after = edited(before, "return", "while (p[1]) p = (long**)p[1]; return");
  EXPECT_EQ(gate(before, after), 0);
  EXPECT_THAT(json_of(command(before, after))["warnings"].dump(), HasSubstr("a.c:1 in f is new"));
}

TEST_F(Diff, AVectorizedLoopIsFaster) {
  const std::string vectorized =
      "void add(int* to, int* from, long n) {\n for (long i = 0; i < n; i++) to[i] += from[i]; }";
  const std::string scalar = edited(vectorized, "\n", "\n#pragma clang loop vectorize(disable)\n");
  EXPECT_LT(json_of(command(scalar, vectorized))["functions"][0]["change"], -30);
}

TEST_F(Diff, ANamedCpuIgnoresItsCalibration) {
  const Outcome outcome = shell(
      "mkdir -p $XDG_DATA_HOME/cyclecast && "
      "cp tests/cost/version-1.model $XDG_DATA_HOME/cyclecast/skylake.model && " +
      command(multiplies, multiplies) + " --mcpu skylake");
  EXPECT_THAT(outcome.out, HasSubstr("skylake (shipped"));
}

TEST_F(Diff, AGateThatComparesNothingFails) {
  EXPECT_EQ(gate(multiplies, edited(multiplies, "power", "other")), 1);
}

}  // namespace
}  // namespace cyclecast::testing
