// Which code is chosen, and what is said about the rest.
#include "program/input/reading.h"

namespace cyclecast::testing {
namespace {

TEST(Loops, OnlyTheInnermostAreReported) {
  const auto regions = regions_of(R"(
.file 1 "f.c"
f:
.L1: inc %eax
.L2: dec %ebx
     .loc 1 7
     jnz .L2
.L3: dec %ecx
     jnz .L3
     dec %edx
     jnz .L1
     ret)");
  ASSERT_EQ(regions.size(), 2);
  EXPECT_EQ(to_hex(regions[0].bytes), "ffcb75fc");
  EXPECT_EQ(regions[0].function, "f");
  EXPECT_EQ(regions[0].label, ".L2");
  EXPECT_EQ(regions[0].source_file, "f.c");
  EXPECT_EQ(regions[0].source_line, 7);
  EXPECT_THAT(regions[0].notes,
              ElementsAre("Left out: 4 instructions outside the innermost loops."));
  EXPECT_EQ(regions[1].name, "f at .L3");
}

TEST(Loops, ThePathAndWhatItLeavesOutAreStated) {
  const auto regions = regions_of(R"(.L1: test %eax, %eax
     jz .L2
     call _Z1gv
     jmp .L3
.L2: imul %eax, %eax
.L3: dec %ecx
     jnz .L1)");
  ASSERT_EQ(regions.size(), 1);
  EXPECT_EQ(to_hex(regions[0].bytes), "85c07407e800000000eb03ffc975f1");
  EXPECT_THAT(regions[0].notes,
              ElementsAre("Assumed path: the branch at line 2 is not taken.",
                          "Left out: 1 instruction on the loop's other paths, at .L2.",
                          "Left out: the time in what is called at line 3 (g())."));
}

TEST(Loops, AwkwardShapesAreFound) {
  expect_bytes({
      // Entered at the test, as without optimization.
      {"f: jmp .L2\n.L1: nop\ninc %eax\n.L2: dec %ecx\njnz .L1\nret", "90ffc0ffc975f9"},
      // Two ways in.
      {"f: jz .L2\n.L1: inc %eax\n.L2: dec %ecx\njnz .L1\nret", "ffc0ffc975fa"},
      // Hand-written labels are not functions.
      {"sum: jmp check\nbody: inc %eax\ncheck: dec %ecx\njnz body\ndone: ret", "ffc0ffc975fa"},
      // A backward jump need not close a loop.
      {"f: jz .L2\n.L1: ret\n.L2: inc %eax\njmp .L1", "7401 c3 ffc0ebfb"},
      // abort does not come back, so no path runs through it.
      {".L1: jnz .L2\ncall abort\n.L2: dec %ecx\njnz .L1", "7505ffc975fa"},
      // A switch.
      {"f: jmp *.L9(,%rax,8)\n.L1: ret\n.L2: inc %eax\njmp f", "ff24c500000000ffc0ebf5"},
  });
  // The path is longer than the short jump that closes it could reach.
  const std::string hex =
      hex_of(".L1: jmp .L3\n.L2: jnz .L1\nret\n.L3: .fill 200, 1, 0x50\njmp .L2");
  EXPECT_TRUE(hex.ends_with("0f852bffffff")) << hex;
}

TEST(Loops, EachHandlerOfAnInterpreterIsOne) {
  const auto labels_with = [](const char* first, const char* second, const char* third) {
    std::vector<std::string> labels;
    for (const auto& region :
         regions_of(fmt::format("f: jmp *(%rdx,%rsi,8)\n.L1: inc %eax\n{}\n.L2: dec %eax\n{}\n.L3: "
                                "not %eax\n{}\n.L4: ret",
                                first, second, third)))
      if (x86::mode_of(region.instructions) == Mode::loop) labels.push_back(region.label);
    return labels;
  };
  for (const char* same :
       {"jmp *(%rdx,%rsi,8)", "movslq (%rdx,%rsi,4), %rcx\nadd %rdx, %rcx\njmp *%rcx",
        "lea .L4(%rip), %rcx\njmp *(%rcx,%rsi,8)"})
    EXPECT_THAT(labels_with(same, same, same), ElementsAre(".L1", ".L2", ".L3")) << same;
  // These are tail calls, and switches inside a switch.
  for (const char* other :
       {"jmp *8(%rdi)", "jmp *.L9(,%rsi,8)", "lea .L9(%rip), %rcx\njmp *(%rcx,%rsi,8)"})
    EXPECT_THAT(labels_with(other, other, other), ElementsAre()) << other;
  EXPECT_THAT(labels_with("jmp *(%r8,%rsi,8)", "jmp *(%r9,%rsi,8)", "jmp *(%r10,%rsi,8)"),
              ElementsAre());
}

TEST(Functions, AreNeverMerged) {
  EXPECT_THAT(names_of("f: inc %eax\njmp g\n.p2align 4\ng: dec %eax\njmp f"),
              ElementsAre("f", "g"));
  EXPECT_THAT(names_of(".globl f, g\nf: inc %eax\ng: ret"), ElementsAre("f", "g"));
  EXPECT_THAT(names_of("f: call die\ng: dec %eax\njnz g\nret"), ElementsAre("f", "g"));
  // A stripped function has no heading, but it is called.
  EXPECT_EQ(hex_of("  10:\tcall 16 <f+0x6>\n  15:\tret\n  16:\tjmp 16 <f+0x6>"),
            "e801000000c3 ebfe");
  expect_bytes({{"f: jz .L1\ninc %eax\n.L1: ret", "7402 ffc0 c3"},
                {"inc %eax\njz .L9\ncall g\nret", "ffc00f8400000000e800000000c3"},
                {"nop\nnop", "9090"},
                {"ret\ninc %eax", "c3 ffc0"}});
  EXPECT_THAT(regions_of("f: ret\n.byte 6, 6")[0].notes, Contains(HasSubstr("2 bytes")));
  EXPECT_THAT(regions_of("dec %eax\njnz .L3")[0].notes,
              Contains(HasSubstr("put that label first")));
}

TEST(Functions, AreChosenByAnySpellingOfTheirName) {
  constexpr std::string_view code =
      "_ZN1a3sumEi: nop\nret\n_ZN1a3sumEPKc: cld\nret\n_Z3topIiEvT_: ret";
  const auto chosen = [&](const char* name) { return hex_of(code, {.symbol = name}); };
  EXPECT_EQ(chosen("_ZN1a3sumEi"), "90c3");
  EXPECT_EQ(chosen("a::sum(char const *)"), "fcc3");
  EXPECT_EQ(chosen("a::sum"), "90c3 fcc3");
  EXPECT_EQ(chosen("sum"), "90c3 fcc3");
  EXPECT_EQ(chosen("top<int>"), "c3");
  EXPECT_EQ(chosen("top"), "c3");
  EXPECT_THAT(chosen("a::sun"),
              HasSubstr("no function 'a::sun' is defined here; did you mean 'a::sum(int)'?"));
}

TEST(Markers, WinOverLoops) {
  constexpr std::string_view nested = R"(.L1: dec %ecx
jnz .L1
# LLVM-MCA-BEGIN outer one
cld
# LLVM-MCA-BEGIN inner
std
# LLVM-MCA-END outer one
clc
# LLVM-MCA-END
)";
  EXPECT_EQ(hex_of(nested), "fcfd fdf8");
  EXPECT_THAT(names_of(nested), ElementsAre("outer one", "inner"));
  EXPECT_EQ(hex_of(nested, {.symbol = "inner"}), "fdf8");
  expect_bytes({
      {"cld\n; OSACA-BEGIN\nalign 16\ntop: dec ecx\njnz top\n; OSACA-END\nret", "ffc975fc"},
      {"cld\n# LLVM-MCA-BEGIN\nstd", "fd"},
      {"cld\nmov $111, %ebx # OSACA START MARKER\n.byte 100,103,144\nstd\nmov $222, %ebx\n.byte "
       "100,103,144",
       "fd"},
      // IACA's start marker goes inside the loop.
      {".L1: mov $111, %ebx\n.byte 100,103,144\ndec %ecx\njnz .L1\nmov $222, %ebx\n.byte "
       "100,103,144",
       "ffc975fc"},
      {"fc bb6f000000646790 fd bbde000000646790 c3", "fd"},
  });
  expect_errors(
      {{"nop\n# LLVM-MCA-END", "in:2: no region that this could end is open"},
       {"nop\n# OSACA-BEGIN\n# OSACA-END", "in:2: no instructions in this region"},
       {"nop\nmov $111, %ebx\n.byte 100,103,144\nnop", "in:2: IACA's start marker has no end"}});
}

}  // namespace
}  // namespace cyclecast::testing
