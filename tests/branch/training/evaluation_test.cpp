#include "branch/training/evaluation.h"

#include <cmath>

#include "branch/training/tuning.h"
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

using namespace branches;

const std::vector<std::string> classical_kinds = {"knn", "tree", "forest", "svm", "boosted"};

/// In each program a branch goes left if its one feature is at least 4, or the opposite.
BranchTable programs(const std::vector<std::pair<std::string, bool>>& families_and_opposites) {
  BranchTable table{.feature_names = {"is_fcmp"}};
  for (const auto& [family, opposite] : families_and_opposites) {
    for (int i = 0; i < 200; ++i) {
      const bool left = (i % 8 >= 4) != opposite;
      table.records.push_back({.program = static_cast<std::uint32_t>(table.programs.size()),
                               .left_count = left,
                               .right_count = !left});
      table.values.push_back(i % 8);
    }
    table.programs.push_back({.name = family, .family = family});
  }
  return table;
}

Column held_out(const BranchTable& table, const std::string& kind) {
  Learner learner{.kind = kind};
  if (kind == "boosted") learner.parameters["rounds"] = "10";
  return score(table, cross_validate(table, assign_folds(table, 5), learner, 2).predictions, "",
               "");
}

TEST(BranchLearners, EachLearnsARuleFromOtherPrograms) {
  for (const std::string& kind : classical_kinds)
    EXPECT_EQ(held_out(programs({{"a", false}, {"b", false}}), kind).mean[per_branch], 0) << kind;
}

TEST(BranchLearners, NoneSeesTheFamilyThatItIsScoredOn) {
  // Had any of the three seen a sibling or itself, it would not miss every branch.
  const BranchTable table = programs({{"a", false}, {"b", true}, {"b", true}, {"b", true}});
  for (const std::string& kind : classical_kinds)
    EXPECT_EQ(held_out(table, kind).mean[per_branch], 100) << kind;
}

TEST(BranchLearners, TuningTakesTheCandidateThatMissesLeast) {
  const BranchTable table = programs({{"a", false}, {"b", false}});
  Kind kind = *find_kind("tree");
  kind.candidates = {"1000", "1", "900"};  // The large ones allow no split.
  EXPECT_EQ(best_candidate(table, kind, kind.defaults), "1");
}

TEST(BranchLearners, TooLittleDataGetsAClearMessage) {
  BranchTable table = programs({{"a", false}, {"a", false}});
  EXPECT_THAT(failure_of([&] { assign_folds(table, 5); }), HasSubstr("only one program or family"));
  EXPECT_THAT(failure_of([&] { select_features(table, feature_set("paper")); }),
              HasSubstr("lacks the feature 'is_fcmp_eq'"));
  for (BranchRecord& record : table.records) record.left_count = 9;
  EXPECT_THAT(failure_of([&] { train(table, {}); }), HasSubstr("one class"));
}

TEST(BranchScores, FollowTheirDefinitions) {
  const BranchTable table{
      .programs = {{}, {}},
      .records = {{.left_count = 90, .right_count = 10, .llvm_probability = 0.75},
                  {.left_count = 0, .right_count = 300, .llvm_probability = 0.5, .hard = 1},
                  {.program = 1, .left_count = 1, .right_count = 0, .llvm_probability = 0.25}}};
  const std::vector<Column> columns = baselines(table);
  const Column& llvm = columns[0];
  EXPECT_DOUBLE_EQ(llvm.programs[0][per_branch], (10 + 50) / 2.0);
  EXPECT_DOUBLE_EQ(llvm.programs[0][weighted], 100 * (10 + 150) / 400.0);
  EXPECT_TRUE(std::isnan(llvm.programs[1][hard]));
  EXPECT_DOUBLE_EQ(llvm.programs[1][brier], 0.75 * 0.75);
  EXPECT_DOUBLE_EQ(llvm.mean[per_branch], (30 + 100) / 2.0);
  EXPECT_DOUBLE_EQ(llvm.standard_error[per_branch], 35);
  EXPECT_DOUBLE_EQ(llvm.mean_by_size[per_branch], (2 * 30 + 100) / 3.0);
  EXPECT_DOUBLE_EQ(llvm.mean[hard], 50);
  EXPECT_DOUBLE_EQ(columns[1].mean[hard], 0);
  EXPECT_DOUBLE_EQ(columns[2].mean[per_branch], 2.5);
}

TEST(BranchTableFile, KeepsItsRowsAndNoticesDamage) {
  const Scratch scratch;
  const BranchTable table = programs({{"a", false}, {"b", true}});
  std::string bytes = table_bytes(table);
  const BranchTable back = read_table(scratch.write("table", bytes));
  EXPECT_EQ(back.values, table.values);
  EXPECT_EQ(back.programs[1].family, "b");
  EXPECT_EQ(back.records[200].left_count, 1);
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_THAT(failure_of([&] { read_table(scratch.write("table", bytes)); }), HasSubstr("damaged"));
}

}  // namespace
}  // namespace cyclecast::testing
