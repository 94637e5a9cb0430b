// The samples in formats/ were written by the first release that had each format. They never
// change.
#include <set>

#include "branch/model.h"
#include "branch/training/learner.h"
#include "branch/training/sources.h"
#include "support/files.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

const std::string format_samples = SOURCE_DIR "/tests/branch/training/formats/";

void expect_perfect(const std::string& model, const std::string& data) {
  const Outcome outcome = shell(fmt::format(
      "cd '{}'; cyclecast branches evaluate --json --model {} {}", format_samples, model, data));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json predictors = Json::parse(outcome.out)["predictors"];
  EXPECT_NEAR(predictors["model"]["mean"]["weighted"].get<double>(),
              predictors["perfect"]["mean"]["weighted"].get<double>(), 1e-9)
      << model << ' ' << data;
}

TEST(BranchFormats, EverySampleStillLoads) {
  for (const char* data : {"collected", "v1.table", "v2.table"}) expect_perfect("v1.model", data);
  for (const char* model : {"v2-boosted.model", "v2-knn.model", "v2-svm.model"})
    expect_perfect(model, "v1.table");
#ifdef WITH_GNN
  expect_perfect("v2-gnn.model", "collected");
#endif
}

TEST(BranchFormats, SavedCountsStillFindTheirSites) {
  const Scratch scratch;
  const Outcome outcome = shell(fmt::format(
      R"sh(cd tests/branch/samples; llvm-profdata-22 merge -o {1} '{0}stale.proftext'
      CYCLECAST_MODEL='{0}v3.model' clang-22 -O2 -DEDITED -fprofile-use={1} $(cyclecast flags) \
        -Rpass=cyclecast -S -o - stale.c)sh",
      format_samples, scratch.path("profile")));
  EXPECT_THAT(outcome.err, HasSubstr("edited: call count estimated at 1000, 3 of 4 sites keep"));
  EXPECT_THAT(outcome.err, HasSubstr("long_loop: call count estimated at 1, 1 of 2 sites keep"));
}

/// The refusal of a sample whose payload was changed, and given the right checksum again.
std::string refusal_of_payload(const std::string& sample,
                               const std::function<void(std::string&)>& change) {
  const std::string bytes = read_file(format_samples + sample);
  branch::ModelFile file = cantFail(branch::parse_model(bytes));
  std::string payload(file.payload);
  change(payload);
  file.payload = payload;
  const Scratch scratch;
  const Outcome outcome =
      shell(fmt::format("cyclecast branches evaluate '{}collected' --model {}", format_samples,
                        scratch.write("model", branch::model_bytes(file, nullptr))));
  EXPECT_EQ(outcome.status, 1) << sample;
  return outcome.err;
}

TEST(BranchFormats, APayloadThatIsCutOffOrOutOfRangeIsRefused) {
  const auto cut = [](std::string& payload) { payload.pop_back(); };
  for (const char* sample : {"v1.model", "v2-boosted.model", "v2-knn.model", "v2-svm.model"})
    EXPECT_THAT(refusal_of_payload(sample, cut), HasSubstr("its size is wrong"));
#ifdef WITH_GNN
  EXPECT_THAT(refusal_of_payload("v2-gnn.model", cut), HasSubstr("cut off"));
#endif
  constexpr std::size_t top_of_first_root = 15, sign_of_first_setting = 3;
  EXPECT_THAT(refusal_of_payload("v1.model", [](auto& payload) { payload[top_of_first_root] = 1; }),
              HasSubstr("a tree is malformed"));
  for (const char* sample : {"v2-knn.model", "v2-svm.model"})
    EXPECT_THAT(
        refusal_of_payload(sample, [](auto& payload) { payload[sign_of_first_setting] |= '\x80'; }),
        HasSubstr("out of range"));
}

TEST(BranchFormats, ATableThatIsNewerCutOffOrOutOfRangeIsRefused) {
  const Scratch scratch;
  const auto refusal = [&](const std::string& filter) {
    return shell(fmt::format("{{ {0}; }} <'{1}v2.table' >{2}; cyclecast branches features {2}",
                             filter, format_samples, scratch.path("table")))
        .err;
  };
  EXPECT_THAT(refusal("head -c 200"), HasSubstr("damaged"));
  EXPECT_THAT(
      refusal(fmt::format(R"(zstd -d | sed 's/"version": 2/"version": 3/' >{0}; zstd -c {0})",
                          scratch.path("plain"))),
      HasSubstr("version 3 is newer"));
  branches::BranchTable table = branches::read_table(format_samples + "v2.table");
  table.records[0].program = 2;
  EXPECT_THAT(failure_of([&] { branches::read_table(scratch.write("table", table_bytes(table))); }),
              HasSubstr("belongs to no program"));
}

TEST(BranchFormats, TheCommittedTableIsLargeEnoughAndHasEveryFeature) {
  const branches::BranchTable table = branches::read_table(branches::committed_table());
  std::set<std::string> packages;
  std::size_t in_cpp = 0;
  for (const branches::Program& program : table.programs) {
    packages.insert(program.package);
    in_cpp += program.language == "c++";
  }
  EXPECT_GE(table.records.size(), 100000);
  EXPECT_GE(table.programs.size(), 60);
  EXPECT_GE(packages.size(), 50);
  EXPECT_GE(4 * in_cpp, table.programs.size());
  EXPECT_THAT(table.feature_names, ::testing::ElementsAreArray(branches::feature_set("full")));
}

}  // namespace
}  // namespace cyclecast::testing
