// What JITs and other compilers print: read rightly when whole, and never misread when damaged.
#include <fmt/ranges.h>

#include <regex>
#include <sstream>

#include "input/reading.h"
#include "support/files.h"

namespace cyclecast::testing {
namespace {

struct Sample {
  std::string name;
  std::string text;
  flow::Selection selection;
  std::string loop;
};

std::vector<Sample> listing_samples() {
  const std::string_view option = "--symbol ";
  std::vector<Sample> samples;
  for (const auto& row : case_index("listings"))
    samples.push_back({row[0],
                       read_file(case_path("listings/" + row[0])),
                       {.symbol = row[1].empty() ? "" : row[1].substr(option.size())},
                       row[2]});
  return samples;
}

/// Returns the bytes of the loops, or nothing if the text is refused.
std::string loops_in(const std::string& text, const flow::Selection& selection) {
  const std::string hex = hex_of(text, selection);
  return hex.starts_with("in") ? "" : hex;
}

TEST(Listings, EachSampleGivesItsLoop) {
  const std::vector<Sample> samples = listing_samples();
  ASSERT_GT(samples.size(), 10);
  for (const Sample& sample : samples)
    EXPECT_EQ(hex_of(sample.text, sample.selection), sample.loop) << sample.name;
}

/// The first column of a row holds an address, bytes, a share of a profile or a source line.
bool is_column(const std::string& word) {
  return std::regex_match(word, std::regex(R"((0x|L)?[0-9a-fA-F]{4,}:?|[0-9.]+%|\w+\.go:\d+)"));
}

TEST(Listings, ADroppedOrGarbledColumnChangesNoAnswer) {
  const std::regex word(R"(\S+)");
  int damaged = 0;
  for (const Sample& sample : listing_samples()) {
    for (std::sregex_iterator match(sample.text.begin(), sample.text.end(), word), end;
         match != end; ++match) {
      if (!is_column(match->str())) continue;
      const std::string whole = match->str();
      for (const std::string& replacement :
           {std::string(), "?" + whole.substr(1), whole + "~", whole.substr(0, whole.size() - 2)}) {
        const std::string text =
            std::string(sample.text).replace(match->position(), whole.size(), replacement);
        EXPECT_THAT(loops_in(text, sample.selection), ::testing::AnyOf("", sample.loop)) << text;
        ++damaged;
      }
    }
  }
  EXPECT_GT(damaged, 100);
}

TEST(Listings, AMissingRowIsNamedWhereAddressesShowIt) {
  for (const auto& [name, row] : {std::pair{"jvm_perfasm.txt", "dec "},
                                  {"dotnet_jitdisasm_bytes.txt", "FFCA"},
                                  {"dotnet_jitdisasm.txt", "inc "},
                                  {"dotnet_sharplab.txt", "dec "},
                                  {"go_objdump.txt", "DECQ"}}) {
    std::string text = read_file(case_path("listings/") + name);
    const std::size_t start = text.rfind('\n', text.find(row));
    text.erase(start, text.find('\n', start + 1) - start);
    EXPECT_THAT(hex_of(text), ::testing::ContainsRegex("^in(:|, line )[0-9]+.* (missing|add up)"))
        << name;
  }
}

TEST(Listings, ARemarkOfHotSpotsIsNotPartOfTheClass) {
  std::string text = read_file(case_path("listings/jvm_perfasm.txt"));
  const flow::Region plain = regions_of(text).at(0);
  ASSERT_EQ(plain.source_file, "demo.Bench");
  text.insert(text.find("demo.Bench::power@9"), "(reexecute) ");
  EXPECT_EQ(regions_of(text).at(0).source_file, "demo.Bench");
}

TEST(Listings, BothInnerLoopsOfAnIrreducibleOneAreFound) {
  const std::string text = read_file(case_path("listings/irreducible_outer.s"));
  EXPECT_THAT(names_of(text), ElementsAre(HasSubstr("A"), HasSubstr("B")));
}

}  // namespace
}  // namespace cyclecast::testing
