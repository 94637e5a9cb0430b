// What JITs and other compilers print: read rightly when whole, and never misread when damaged.
#include <fmt/ranges.h>

#include <regex>
#include <sstream>

#include "program/input/reading.h"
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
                                  {"go_objdump.txt", "DECQ"},
                                  {"go_compile_S.txt", "0x0000 eb"},
                                  {"v8_opt_code.txt", "imull"},
                                  {"luajit_dump.txt", "add ebp"},
                                  {"dotnet_jitdump.txt", "dec "},
                                  {"visual_studio.txt", "sub  "}}) {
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

TEST(Listings, ASourceLineDoesNotReachIntoTheNextMethod) {
  const std::vector<flow::Region> loops = regions_of(R"([MachCode]
  # {method} {0x1} 'sum' '()I' in 'demo/First'
  0x00007f0010002000: ; - demo.First::sum@4 (line 2)
  0x00007f0010002000: ffca 75fc | c3
[/MachCode]
[MachCode]
  # {method} {0x2} 'mix' '()I' in 'Second'
  0x00007f0010003000: ffc9 75fc | c3
[/MachCode])");
  ASSERT_EQ(loops.size(), 2);
  EXPECT_EQ(loops[0].function, "demo.First::sum");
  EXPECT_EQ(loops[0].source_line, 2);
  EXPECT_EQ(loops[1].source_file, "");
}

TEST(Listings, OnlyTheLastListingOfAJitDumpCounts) {
  const std::string last = read_file(case_path("listings/dotnet_jitdump.txt"));
  const std::vector<flow::Region> loops = regions_of(
      "****** START compiling Demo:Square(int,int):int (MethodHash=1)\n"
      "G_M1234_IG03: ; offs=000002H\nIN0004:        jne L_M1234_BB02\n"
      "*************** After end code gen, before unwindEmit()\n" +
      last + "*************** Finishing PHASE Emit code\nN001 add int\n");
  ASSERT_EQ(loops.size(), 1);
  EXPECT_EQ(loops[0].function, "Demo:Square(int,int)");
  EXPECT_EQ(to_hex(loops[0].bytes), "0fafc0ffca75f9");
}

TEST(Listings, EachAnswerOfJuliasIsAFunction) {
  const std::string answer = read_file(case_path("listings/julia_prompt.txt"));
  const std::vector<flow::Region> loops =
      regions_of("julia> total(v) = sum(v)\ntotal (generic function with 1 method)\n" + answer +
                 answer + "julia>");
  ASSERT_EQ(loops.size(), 2);
  EXPECT_EQ(loops[1].bytes, loops[0].bytes);
  EXPECT_EQ(loops[1].name, "total(v) at L16");
  EXPECT_EQ(loops[1].source_line, 4);
}

TEST(Listings, BenchmarkDotNetsNumbersAreHex) {
  const flow::Region loop = regions_of(R"(## .NET 8.0.1 (8.0.123.58001), X64 RyuJIT AVX2
; Demo.Bench.Sum(Int32[])
       xor       eax,eax
M00_L00:
       add       eax,[rcx+10]
       dec       edx
       jne       short M00_L00
       ret
; Total bytes of code 10)")
                                .at(0);
  EXPECT_EQ(loop.function, "Demo.Bench.Sum(Int32[])");
  EXPECT_EQ(to_hex(loop.bytes), "034110ffca75f9");
}

TEST(Listings, BothInnerLoopsOfAnIrreducibleOneAreFound) {
  const std::string text = read_file(case_path("listings/irreducible_outer.s"));
  EXPECT_THAT(names_of(text), ElementsAre(HasSubstr("A"), HasSubstr("B")));
}

}  // namespace
}  // namespace cyclecast::testing
