// The calling contexts and the named regions in a recording.
#include "program/recording/recording_fixture.h"

namespace cyclecast::testing {
namespace {

constexpr const char* marked_prelude = R"(#include <cyclecast/region.h>
  volatile long sink;
  APART void work(long n) { do ++sink; while (--n); }
)";

/// The iterations of `work`, by the path that leads from `main` to it. Regions are in brackets.
using WorkByPath = std::map<std::string, std::uint64_t>;

WorkByPath work_by_path(const recording::Recording& run) {
  WorkByPath found;
  std::vector<std::string> paths;
  for (const recording::Context& context : run.contexts) {
    const std::string& symbol = run.code.functions[context.function].symbol;
    const std::string name = context.region.empty() ? symbol : "[" + context.region + "]";
    const std::string above = context.parent ? paths[*context.parent] : "";
    paths.push_back(name == "main" ? name : fmt::format("{} {}", above, name));
    if (name != "work") continue;
    for (const auto& block : context.blocks) found[above] = std::max(found[above], block.count);
  }
  return found;
}

TEST_F(Record, ChargesEachCallerItsOwnCalls) {
  const recording::Recording recorded = record_source(marked_prelude + std::string(R"(
    #include <setjmp.h>
    jmp_buf back;
    APART void tail(void) { work(10); }
    APART void deep(int n) { work(1); if (n) deep(n - 1); ++sink; }
    APART void leave(void) { work(200); longjmp(back, 1); }
    int main(void) {
      tail();
      deep(49);
      if (!setjmp(back)) leave();
      work(3000);
    })"),
                                                      "-O2");
  EXPECT_EQ(
      work_by_path(recorded),
      (WorkByPath{{"main", 3000}, {"main deep", 50}, {"main leave", 200}, {"main tail", 10}}));

  std::map<std::pair<std::size_t, std::size_t>, double> sums;
  for (const recording::Context& context : recorded.contexts)
    for (const auto& [block, count] : context.blocks) sums[{context.function, block}] += count;
  for (std::size_t function = 0; function < recorded.code.functions.size(); ++function)
    for (std::size_t block = 0; const flow::Block& whole : recorded.code.functions[function].blocks)
      EXPECT_EQ((sums[{function, block++}]), whole.count);
}

TEST_F(Record, RegionsNestOverlapAndOutliveTheirFunctions) {
  const recording::Recording recorded = record_source(marked_prelude + std::string(R"(
    APART void open_b(void) { CYCLECAST_REGION_BEGIN("b"); }
    APART void again(void) { CYCLECAST_REGION_BEGIN("a"); work(1); CYCLECAST_REGION_END("a"); }
    int main(void) {
      for (int i = 0; i < 7; i++) {
        CYCLECAST_REGION_BEGIN("a");
        again();
        work(10);
        open_b();
        work(100);
        CYCLECAST_REGION_END("a");
        work(1000);
        CYCLECAST_REGION_END("b");
      }
      work(5);
    })"));
  EXPECT_EQ(work_by_path(recorded), (WorkByPath{{"main", 5},
                                                {"main [a] again", 7},
                                                {"main [a]", 70},
                                                {"main [a] [b]", 700},
                                                {"main [b]", 7000}}));
  std::map<std::string, std::uint64_t> entries;
  for (const recording::Context& context : recorded.contexts)
    entries[context.region] += context.calls;
  EXPECT_EQ(entries["a"], 7);
  EXPECT_EQ(entries["b"], 7);
  EXPECT_TRUE(recorded.gaps.empty());
  EXPECT_EQ(run("./a.out").status, 0);
}

TEST_F(Record, SaysThatARegionsEndIsMisspelled) {
  const recording::Recording recorded = record_source(marked_prelude + std::string(R"(
    int main(void) {
      for (int i = 0; i < 100000; i++) { CYCLECAST_REGION_BEGIN("parse"); CYCLECAST_REGION_END("prase"); }
    })"));
  EXPECT_THAT(recorded.gaps, ::testing::ElementsAre(HasSubstr("\"prase\"")));
}

TEST_F(Record, LeavesOutTheSetUpOfABenchmarkForCallgrind) {
  compile("-DREQ -DSETUP=1 -DLEN=10 " + case_path("runs/region.c"));
  EXPECT_EQ(most_runs(function_called(record(), "hash")), 10'000);
}

}  // namespace
}  // namespace cyclecast::testing
