// The six learners as users run them, on small programs that are built and counted here.
#include "support/files.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

class CountedPrograms : public ::testing::Test {
 protected:
  /// A branch is true if it subtracts the sum from the product, and false the other way round. Both
  /// kinds have the same instructions in the same order, so only the graph's edges tell them apart.
  void SetUp() override {
    for (const int program : {0, 1, 2}) {
      std::string source = "volatile int sink, five = 5; volatile float real;\n", calls;
      for (int i = 0; i < 12; ++i) {
        source += fmt::format(
            "void f{}(int a, int b) {{ int x = a * b, y = a + b; if ({} > 0) sink = 1; }}\n", i,
            (i + program) % 2 == 0 ? "x - y" : "y - x");
        calls += fmt::format("f{}(five, five);", i);
      }
      // Only the last program has a division, which would show in a vocabulary and in a scaling.
      scratch_.write(
          fmt::format("p{}.c", program),
          fmt::format("{} int main(void) {{ for (int i = 0; i < five + {}; i++) {{ {} }} }}",
                      source, program, calls + (program == 2 ? "real /= 3;" : "")));
    }
    run("for p in p0 p1 p2; do clang-22 -O2 $(cyclecast flags --collect all/$p) $p.c; ./a.out; "
        "done");
  }

  Outcome attempt(const std::string& script) const {
    return shell(fmt::format("set -e; cd '{}'; {}", scratch_.path(), script));
  }

  std::string run(const std::string& script) const {
    const Outcome outcome = attempt(script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
    return outcome.out;
  }

  Json evaluate(const std::string& arguments) const {
    return Json::parse(run("cyclecast branches evaluate --json " + arguments));
  }

 private:
  Scratch scratch_;
};

class EachLearner : public CountedPrograms, public ::testing::WithParamInterface<const char*> {};

TEST_P(EachLearner, ScoresAProgramAsAModelDoesThatWasNeverGivenIt) {
  const std::string kind = GetParam(), options = "--steps 20 --kind " + kind;
  const Json folded = evaluate("all --folds 3 " + options);
  run("cyclecast branches train all/p0 all/p1 -o model " + options);
  EXPECT_EQ(folded["programs"][2]["scores"][kind],
            evaluate("all/p2 --model model")["programs"][0]["scores"]["model"]);
  EXPECT_EQ(
      Json::parse(run("cyclecast branches predict p2.c --json --model model"))["branches"].size(),
      13);
}

INSTANTIATE_TEST_SUITE_P(Classical, EachLearner,
                         ::testing::Values("knn", "tree", "forest", "svm", "boosted"));

TEST_F(CountedPrograms, ATreeIsDrawnWithItsFeatures) {
  EXPECT_THAT(run("cyclecast branches train all --kind tree --parameter min_child_weight=0 -o tree;"
                  "cyclecast branches draw tree | dot -Tplain"),
              ::testing::ContainsRegex("node 0 .* ≤ .*true 100%"));
}

TEST_F(CountedPrograms, ACurveTrainsOnEverMorePrograms) {
  const Json predictors = evaluate("all --kind knn --folds 3 --curve 1,2")["predictors"];
  EXPECT_THAT(predictors["knn@1"]["protocol"], HasSubstr("on 1 program"));
  EXPECT_THAT(predictors["knn@2"]["protocol"], HasSubstr("on 2 program"));
}

TEST_F(CountedPrograms, StackingAveragesTheProbabilities) {
  const Json predictors = evaluate("all --kind knn,boosted --folds 2 --stacked")["predictors"];
  const auto brier = [&](const char* name) {
    return predictors[name]["mean"]["brier"].get<double>();
  };
  // The squared error of a mean is below the mean of the squared errors, unless all agree.
  EXPECT_LT(brier("stacked"), (brier("knn") + brier("boosted")) / 2);
  EXPECT_GT(brier("stacked"), std::min(brier("knn"), brier("boosted")));
}

TEST_F(CountedPrograms, ABadParameterIsWrongUsage) {
  for (const char* parameter : {"k=many", "k=0", "depth=3"})
    EXPECT_EQ(attempt(fmt::format("cyclecast branches train all --kind knn --parameter {} -o m",
                                  parameter))
                  .status,
              2);
}

TEST_F(CountedPrograms, WithoutItsProgramTheGnnSaysHowToGetIt) {
  EXPECT_THAT(attempt("cp " BINARY_DIR "/bin/cyclecast-train .;"
                      "./cyclecast-train branches train all --kind gnn -o model")
                  .err,
              HasSubstr("-DCYCLECAST_GNN=ON"));
}

#ifdef WITH_GNN
INSTANTIATE_TEST_SUITE_P(Graph, EachLearner, ::testing::Values("gnn", "gnn-features"));

TEST_F(CountedPrograms, TheGnnLearnsWhatOnlyTheGraphShows) {
  const Json predictors =
      evaluate("all --kind gnn,knn --features paper --folds 2 --steps 150")["predictors"];
  const auto excess = [&](const char* name) {
    return predictors[name]["mean"]["per_branch"].get<double>() -
           predictors["perfect"]["mean"]["per_branch"].get<double>();
  };
  EXPECT_NEAR(excess("gnn"), 0, 1e-6);
  EXPECT_GT(excess("knn"), 40);
}

TEST_F(CountedPrograms, TheGnnResumesWhereItWasStopped) {
  // Writing the model fails, as on a full disk, and the checkpoint stays.
  EXPECT_THAT(run(R"(train() { cyclecast branches train all --kind gnn --steps 110 -o $1 2>&1; }
      train whole; ln -s /dev/full resumed; train resumed || rm resumed
      train resumed; cmp whole resumed; test ! -e resumed.checkpoint)"),
              HasSubstr("Resuming after step 100"));
}

TEST_F(CountedPrograms, TheGnnRefusesATable) {
  EXPECT_THAT(attempt("cyclecast branches features all --table table;"
                      "cyclecast branches train table --kind gnn -o model")
                  .err,
              HasSubstr("a table holds no graphs"));
}
#endif

}  // namespace
}  // namespace cyclecast::testing
