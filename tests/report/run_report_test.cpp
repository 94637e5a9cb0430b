// What the reports say of a recorded run, and of its change.
#include <regex>

#include "browser.h"
#include "report/words.h"
#include "report/workload.h"

namespace cyclecast::testing {
namespace {

using ::testing::ContainsRegex;

/// Checks that each link has exactly one element to go to, and returns their number.
std::size_t count_sound_links(const std::string& page) {
  const std::regex link("href=\"#([^\"]+)\"");
  const std::set<std::string> ids(std::sregex_token_iterator(page.begin(), page.end(), link, 1),
                                  {});
  for (const std::string& id : ids) {
    const std::string element = fmt::format("id=\"{}\"", id);
    EXPECT_NE(page.find(element), std::string::npos) << id;
    EXPECT_EQ(page.find(element), page.rfind(element)) << id;
  }
  return ids.size();
}

TEST(Words, LargeNumbersHaveSeparators) {
  EXPECT_EQ(report::grouped(999), "999");
  EXPECT_EQ(report::grouped(999.96, 1), "1,000.0");
  EXPECT_EQ(report::grouped(-123456), "-123,456");
  EXPECT_EQ(report::signed_percent(-0.01), "+0.0%");
  EXPECT_EQ(report::change_text(2, 50), "+2,400.0%");
  EXPECT_EQ(report::change_text(0, 1), "new");
  EXPECT_EQ(report::shortened("aéééé", 7), "aé...");
}

TEST(RunReport, PredictNamesABottleneckOutsideTheCore) {
  const Scratch scratch;
  scratch.write("a.c", R"(volatile int seen;
      __attribute__((noinline)) void toss(unsigned long x) {
        for (int i = 0; i < 100000; i++) if ((x = x * 6364136223846793005 + 1) >> 63) seen = i;
      }
      int main(void) { toss(1); })");
  EXPECT_THAT(shell("cd " + scratch.path() +
                    "; clang-22 -O1 a.c; cyclecast record -o run.json -- ./a.out;"
                    "cyclecast predict --profile run.json --symbol toss --mcpu skylake")
                  .out,
              HasSubstr("bottleneck: mispredictions"));
}

TEST(RunReport, SplitsTheCyclesAndNamesTheCallers) {
  const Scratch scratch;
  const std::string run = record_workload(scratch, "run.json", {.status = 3});
  const Json json = json_of("cyclecast estimate " + run);
  EXPECT_NEAR(json["core_cycles"].get<double>() + json["memory_cycles"].get<double>() +
                  json["misprediction_cycles"].get<double>(),
              json["total_cycles"], 1);
  EXPECT_GE(json["system_calls"], 1000);
  EXPECT_EQ(json["exit_status"], 3);
  EXPECT_EQ(json["regions"][0]["name"], "search");
  const Json walk = function_in(json, "walk");
  EXPECT_EQ(walk["advice"][0]["part"], "memory");
  EXPECT_EQ(walk["callers"][0]["name"], "main");
  EXPECT_NEAR(walk["callers"][0]["total_cycles"], walk["total_cycles"], 1);

  const std::string command = "cyclecast estimate --mcpu cascadelake " + run,
                    text = shell(command).out;
  EXPECT_THAT(text, HasSubstr("The program exited with status 3."));
  EXPECT_THAT(text, HasSubstr("workload.c:10 in walk, bottleneck: memory ["));
  EXPECT_THAT(text, HasSubstr("workload.c:15 in multiply, bottleneck: dependences ["));
  EXPECT_THAT(text, HasSubstr("] Memory: Each miss waits"));
  EXPECT_THAT(text, ContainsRegex("1,000 +[0-9]+  [_a-zA-Z]*getppid"));
  EXPECT_THAT(text, Not(ContainsRegex("\n +0\\.0%[^\n]*(\\.so| in )")));
  EXPECT_THAT(shell(command + " --symbol walk").out,
              ContainsRegex("Callers of walk.*100.0%.*main"));

  const std::string page = page_of(command);
  EXPECT_THAT(page, ContainsRegex("<a class=\"memory\"[^>]*>region search</a>"));
  EXPECT_THAT(page, ContainsRegex("<a href=\"#f[0-9]+-b[0-9]+\">workload.c:10 in walk"));
  EXPECT_THAT(page, ContainsRegex("<a href=\"#f[0-9]+-l[0-9]+-15\">workload.c:15 in multiply"));
  EXPECT_GT(count_sound_links(page), 8);
}

TEST(RunReport, ADiffShowsWhichPartAndWhichEventsRose) {
  const Scratch scratch;
  const std::string command =
      fmt::format("cyclecast diff {} {}", record_workload(scratch, "old.json"),
                  record_workload(scratch, "new.json", {.steps = 300'000, .system_calls = 3000}));
  const Json json = json_of(command);
  const Json& total = json["total"];
  EXPECT_EQ(total["new_system_calls"].get<int>() - total["old_system_calls"].get<int>(), 2000);
  EXPECT_GT(json["regions"][0]["new_total_cycles"],
            2 * json["regions"][0]["old_total_cycles"].get<double>());

  const std::string gate = command + " --mcpu cascadelake --fail-above 10", text = shell(gate).out;
  EXPECT_THAT(text, HasSubstr("Fails: the total of cycles rose"));
  EXPECT_THAT(text, HasSubstr("walk, mostly memory [1]"));
  EXPECT_THAT(text, ContainsRegex("1,0[0-9]+ +3,0[0-9]+ +\\+1[0-9.]+%  system calls"));
  EXPECT_THAT(shell(gate + " --symbol multiply --per-call").out,
              ContainsRegex("Passes: the cycles per call of multiply.*Totals for one call"));
  const std::string page = page_of(command + " --mcpu cascadelake");
  EXPECT_GT(count_sound_links(page), 0);
  EXPECT_THAT(page, Not(HasSubstr("multiply</")));
}

TEST(RunReport, AnOldRecordingSaysWhatItLacks) {
  const std::string command = "cyclecast estimate tests/program/recording/version-1.json";
  const std::string text = shell(command + " --mcpu cascadelake").out;
  EXPECT_THAT(text, HasSubstr("version 1 has no cache misses"));
  EXPECT_THAT(text, Not(HasSubstr("memory")));
  const Json json = json_of(command);
  EXPECT_EQ(json["has_events"], false);
  EXPECT_FALSE(json.contains("memory_cycles"));
}

}  // namespace
}  // namespace cyclecast::testing
