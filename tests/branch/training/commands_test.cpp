#include <map>
#include <sstream>

#include "browser.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

using CsvRow = std::map<std::string, std::string>;

Outcome run_with_samples(const Scratch& scratch, const std::string& script) {
  return shell(fmt::format("set -e; T='{}'; S=tests/branch/samples; {}", scratch.path(), script));
}

std::vector<CsvRow> rows_of(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  std::istringstream lines(outcome.out);
  std::string header;
  std::getline(lines, header);
  std::vector<CsvRow> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(header), cells(line);
    rows.emplace_back();
    for (std::string name; std::getline(names, name, ',');)
      std::getline(cells, rows.back()[name], ',');
  }
  return rows;
}

/// The probability of the first branch on each line.
std::map<int, double> predicted(const std::string& arguments) {
  const Outcome outcome = shell("cyclecast branches predict --json " + arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const Json json = Json::parse(outcome.out);
  std::map<int, double> lines;
  for (const Json& branch : json["branches"]) lines.emplace(branch["line"], branch["probability"]);
  return lines;
}

TEST(BranchCommands, CountsMergeAndTrainAModelThatThePluginUses) {
  const Scratch scratch;
  const std::vector<CsvRow> rows = rows_of(run_with_samples(scratch, R"(
      clang-19 -O2 $(cyclecast flags --llvm 19 --collect $T/c) -fPIC -shared -o $T/lib.so $S/skewed.c
      clang-22 $(cyclecast flags --collect $T/c) -o $T/a $S/parallel.c $T/lib.so
      (cd /; $T/a & $T/a; wait); cyclecast branches features $T/c | grep -E '^program|,skewed,')"));
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].at("left_count"), "1000");
  EXPECT_EQ(rows[0].at("right_count"), "9000");
  EXPECT_THAT(run_with_samples(scratch, R"(
      cyclecast branches train $T/c --kind tree --parameter min_child_weight=0 --output $T/model
      clang-22 -O2 $(cyclecast flags --model $T/model) -Rpass=cyclecast -S -o - $S/skewed.c)")
                  .err,
              HasSubstr("probability 10.0%"));
  EXPECT_THAT(
      run_with_samples(scratch, "truncate -s 9 $T/c/*.counts; cyclecast branches features $T/c")
          .err,
      HasSubstr(".counts: damaged counts"));
}

TEST(BranchCommands, ThePaperSetHas55FeaturesWithTheirMeanings) {
  const Scratch scratch;
  scratch.write("f.c", R"(int strcmp(const char*, const char*); _Noreturn void die(void);
      void f(char** p, int n) { while (n > 0) if (strcmp(p[--n], "x") == 0) die(); })");
  const auto rows =
      rows_of(run_with_samples(scratch, "cyclecast branches features --features paper $T/f.c"));
  ASSERT_EQ(rows.size(), 2);
  constexpr int other_columns = 9;
  EXPECT_EQ(rows[0].size(), 55 + other_columns);
  for (const auto& [name, values] :
       std::map<std::string, std::string>{{"is_icmp_gt_zero", "10"},
                                          {"is_icmp_eq_lib", "01"},
                                          {"is_block_in_loop", "11"},
                                          {"right_loop_exiting_edge", "10"},
                                          {"left_succ_call", "11"},
                                          {"left_succ_use_def", "10"},
                                          {"left_succ_post_dom_by_unreachable", "01"},
                                          {"right_succ_return", "10"},
                                          {"hard", "00"}})
    EXPECT_EQ(rows[0].at(name) + rows[1].at(name), values) << name;
}

TEST(BranchCommands, FeaturesIgnoreNamesDebugInformationAndWeights) {
  const Scratch scratch;
  const Outcome outcome = run_with_samples(scratch, R"(
      features() { cyclecast branches features $1 | cut -d, -f10-; }
      clang-22 -O1 -S -emit-llvm -g -fno-discard-value-names -o $T/a.ll tests/cases/branch_setjmp.c
      sed 's/@step/@error/; s/@serve/@other/' $T/a.ll | opt-22 -passes=strip -o $T/bare.bc
      opt-22 -load-pass-plugin )" BINARY_DIR R"(/lib/cyclecast-llvm22.so -passes=cyclecast \
        -o $T/weighted.bc $T/a.ll
      features $T/a.ll | tee $T/expected
      for other in bare weighted; do features $T/$other.bc | cmp - $T/expected; done)");
  EXPECT_GE(rows_of(outcome).size(), 4);
}

TEST(BranchCommands, PredictsTheSamples) {
  std::map<int, double> lines = predicted("tests/cases/branch_setjmp.c");
  EXPECT_LT(lines.at(10), 0.01);  // longjmp
  EXPECT_GT(lines.at(16), 0.9);   // The loop in a function that never returns.
  EXPECT_GT(lines.at(17), 0.5);   // setjmp() == 0
  EXPECT_LT(predicted("tests/cases/branch_exceptions.cpp").at(10), 0.001);  // throw
  EXPECT_NEAR(predicted("tests/cases/branch_hints.cpp -- -std=c++20").at(14), 0.3, 1e-4);
}

TEST(BranchCommands, BadInputNamesThePlaceAndTheCause) {
  const Scratch scratch;
  scratch.write("bad.c", "int f( {");
  scratch.write("bad.ll", "\ndefine nonsense");
  scratch.write("empty/notes", "");
  for (const auto& [arguments, message] : std::map<std::string, std::string>{
           {"predict $T/bad.c", "bad.c:1:8: error"},
           {"predict $T/bad.ll", "bad.ll:2: expected type"},
           {"predict $T/none.c", "none.c: no such file"},
           {"predict $S/skewed.c --model $T/bad.c", "bad.c: not a cyclecast branch model"},
           {"train $T/empty -o $T/model", "nothing was collected"},
           {"evaluate $T/empty/notes", "notes: not a cyclecast-branch-table file"}}) {
    const Outcome outcome = run_with_samples(scratch, "cyclecast branches " + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(BranchCommands, ThePageHasABarForEachProgram) {
  EXPECT_THAT(page_of("cd tests/branch/training/formats; cyclecast branches evaluate "
                      "--features paper --kind tree v1.table"),
              ::testing::ContainsRegex("Miss rates per program.*>one<.*<rect.*>two<"));
}

}  // namespace
}  // namespace cyclecast::testing
