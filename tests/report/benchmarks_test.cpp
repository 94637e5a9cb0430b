// `diff` on folders of recordings, and its Markdown as GitHub's own parser reads it.
#include <regex>

#include "estimate/estimating.h"
#include "support/files.h"

namespace cyclecast::testing {
namespace {

class Benchmarks : public ::testing::Test {
 protected:
  /// The slower version divides where the other multiplies.
  void add(const std::string& file, bool is_slower = false,
           const std::string& function = "step") const {
    std::string text = read_file(SOURCE_DIR "/tests/program/recording/version-1.json");
    if (is_slower) text.replace(text.find("480fafff"), 8, "4048f7f7");
    text.replace(text.find("\"step\""), 6, Json(function).dump());
    scratch_.write(file, text);
  }
  Outcome diff(const std::string& options, const std::string& file = "") const {
    return shell(fmt::format("cyclecast diff --mcpu haswell {0}old{1} {0}new{1} {2}",
                             scratch_.path(), file, options));
  }
  std::string rendered(const std::string& markdown) const {
    const Outcome outcome = shell("cmark-gfm --unsafe -e table -e autolink -e strikethrough " +
                                  scratch_.write("report.md", markdown));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  Scratch scratch_;
};

TEST_F(Benchmarks, OneReportHasThemAllWithTheWorstFirst) {
  for (const char* file : {"old/same.json", "new/same.json", "old/slow.json", "old/gone.json",
                           "old/cut.json", "new/added.json"})
    add(file);
  add("new/slow.json", true);
  scratch_.write("new/cut.json", R"({"format": "cyclecast-recording", "vers)");
  scratch_.write("new/README.txt", "Not a recording.");
  const Outcome outcome = diff("--fail-above 10 --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("slow: the total of cycles rose"));
  const Json json = Json::parse(outcome.out);
  std::vector<std::string> results;
  for (const Json& one : json["benchmarks"])
    results.push_back(
        fmt::format("{} {}", one["name"].get<std::string>(), one["outcome"].get<std::string>()));
  EXPECT_THAT(results, ::testing::ElementsAre("slow fails", "cut cannot judge", "gone cannot judge",
                                              "same passes", "added new"));
  EXPECT_EQ(json["benchmarks"][0]["functions"][0]["name"], "step");
  EXPECT_THAT(
      rendered(diff("--fail-above 10 --markdown").out),
      ::testing::ContainsRegex(
          "<h3>cyclecast: 1 benchmark fails, 2 cannot be judged, 1 passes, 1 is new</h3>\n<table>"
          ".*<code>slow</code>.*<details>.*<table>.*<code>step</code>"));
}

TEST_F(Benchmarks, AGatePassesOnlyIfItHasCheckedAllThatItHad) {
  scratch_.write("old/.keep", "");
  add("new/first.json");
  EXPECT_THAT(diff("--fail-above 10").err, HasSubstr("cannot judge: every benchmark is new"));
  add("old/first.json");
  add("new/second.json");
  EXPECT_EQ(diff("--fail-above 10").status, 0);
  add("old/third.json");
  EXPECT_EQ(diff("--fail-above 10").status, 1);
  EXPECT_EQ(diff("").status, 0);
  EXPECT_EQ(diff("--json --markdown").status, 2);
}

TEST_F(Benchmarks, NamesStayTextInMarkdown) {
  const std::string name =
      "a|b\\|`c`` <img src=x> *d* @someone #1 :smile: www.example.com [e](f)\n# g";
  add("old/run.json", false, name);
  add("new/run.json", true, name);
  // A pattern is quoted in the verdict's sentence, and the name in a table.
  const std::string page =
      rendered(diff("--markdown --fail-above 10 --per-call --symbol 'a*'", "/run.json").out);
  EXPECT_THAT(page, HasSubstr("<code>a|b\\|`c`` &lt;img src=x&gt; *d* @someone #1 :smile: "
                              "www.example.com [e](f) # g</code>"));
  EXPECT_THAT(page, HasSubstr("<p>Fails: the cycles per call of <code>"));
  const std::string outside_code = std::regex_replace(page, std::regex("<code>[^<]*</code>"), "");
  EXPECT_THAT(outside_code, Not(::testing::ContainsRegex("img|<em|<a |<h1|@|#|:smile|www")));
}

TEST_F(Benchmarks, ALargeSuiteFitsInAComment) {
  for (int i = 0; i < 120; ++i) {
    add(fmt::format("old/{}.json", i));
    add(fmt::format("new/{}.json", i), i == 77);
  }
  const std::string markdown = diff("--markdown --fail-above 10").out;
  EXPECT_LT(markdown.size(), 65'536);
  EXPECT_THAT(markdown,
              ::testing::ContainsRegex("And 20 more.\n\n#### `77`\n\nFails.*do not fit here"));
}

}  // namespace
}  // namespace cyclecast::testing
