// The samples through `cyclecast predict`.
#include <filesystem>

#include "program/input/reading.h"
#include "support/stored_file.h"

namespace cyclecast::testing {
namespace {

Json blocks_of(const std::string& arguments) {
  const Outcome outcome = shell("cyclecast predict --mcpu skylake --json " + arguments);
  EXPECT_EQ(outcome.status, 0) << arguments;
  EXPECT_EQ(outcome.err, "") << arguments;
  return Json::parse(outcome.out).at("blocks");
}

TEST(Command, EverySampleGetsTheAnswerOfItsCleanHex) {
  int samples = 0;
  for (const std::string group : {"mix", "forms"}) {
    const Json clean = blocks_of(case_path(group + ".hex")).at(0);
    for (const auto& entry : std::filesystem::directory_iterator(case_path(""))) {
      if (!entry.path().filename().string().starts_with(group + "_")) continue;
      // Every other one through a pipe, which has no name to go by.
      const Json blocks = blocks_of((++samples % 2 == 0 ? "- <" : "") + entry.path().string());
      ASSERT_EQ(blocks.size(), 1) << entry;
      for (const char* field : {"hex", "mode", "cycles"})
        EXPECT_EQ(blocks[0][field], clean[field]) << entry;
    }
  }
  EXPECT_GE(samples, 17);
}

TEST(Command, BadSamplesGetOneMessageAndNoNumber) {
  for (const auto& [file, message] : {std::pair{"bad_truncated.hex", "byte offset 9"},
                                      {"bad_no_instructions.s", "no instructions"},
                                      {"bad_llvm_ir.txt", "this is LLVM IR"},
                                      {"bad_isa_avx512.hex", "skylake does not have `vaddps"},
                                      {"missing.s", "cannot read"},
                                      {".", "cannot read"}}) {
    const Outcome outcome = shell("cyclecast predict --mcpu skylake " + case_path(file));
    EXPECT_EQ(outcome.status, 1) << file;
    EXPECT_EQ(outcome.out, "") << file;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(file), HasSubstr(message)));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
}

TEST(Command, ArrowLakesInstructionsHaveTheirMeasuredCosts) {
  // InstLatx64 gives vpmadd52luq and vpdpbssd a latency of 4 on Lion Cove.
  for (const std::string hex : {"c4e2edb4c1", "c4e26f50c1"}) {
    EXPECT_THAT(shell("cyclecast predict --mcpu arrowlake --hex " + hex).out,
                ::testing::StartsWith("4.00 cycles"));
    EXPECT_THAT(shell("cyclecast predict --mcpu alderlake --hex " + hex).err,
                HasSubstr("which needs avx"));
  }
  const Outcome compiled =
      shell(fmt::format("clang-22 --target=x86_64-linux-gnu -O2 -march=arrowlake -c {} -o - | "
                        "cyclecast predict --mcpu arrowlake --explain -",
                        case_path("hand-written/new-extensions.c")));
  EXPECT_EQ(compiled.err, "");
  EXPECT_THAT(compiled.out, HasSubstr("vpmadd52luq"));
}

TEST(Command, StartUpCodeIsLeftOutUnlessItIsSelected) {
  const Scratch scratch;
  const std::string program = scratch.path("program");
  ASSERT_EQ(shell("echo 'int main(void) { return 0; }' | cc -O2 -xc - -o " + program).status, 0);
  const Json blocks = blocks_of(program);
  ASSERT_FALSE(blocks.empty());
  for (const Json& block : blocks) EXPECT_EQ(block["function"], "main");
  EXPECT_EQ(blocks_of(program + " --symbol _start").at(0)["function"], "_start");
}

TEST(Command, FlagsAfterTwoDashesGoToTheAssembler) {
  const Scratch scratch;
  const std::string path = scratch.write("f.asm", "%rep COUNT\ncld\n%endrep\n");
  EXPECT_EQ(blocks_of(path + " -- -D COUNT=3").at(0)["hex"], "fcfcfc");
}

TEST(Command, AFilePastTheLimitIsRefused) {
  const Scratch scratch;
  const std::string path = scratch.write("large.s", "nop\n");
  std::filesystem::resize_file(path, 65 << 20);
  EXPECT_THAT(shell("cyclecast predict " + path).err, HasSubstr("the limit is 64 MiB"));
  EXPECT_THAT(shell("yes nop | cyclecast predict -").err, HasSubstr("the limit is 64 MiB"));
}

TEST(Command, ManyRegionsMakeOneReport) {
  const Scratch scratch;
  std::string code;
  for (int function = 0; function < 2500; ++function) code += fmt::format("fun{}: ret\n", function);
  const std::string path = scratch.write("many.s", code);
  const Json blocks = blocks_of(path);
  ASSERT_EQ(blocks.size(), 2500);
  EXPECT_EQ(blocks.back()["function"], "fun2499");
  EXPECT_EQ(
      shell("cyclecast predict --mcpu skylake,znver3 " + path + " | grep -c 'skylake.*znver3'").out,
      "1\n");
}

TEST(Command, CodeForAnotherCpuDoesNotSinkALibrary) {
#ifndef __x86_64__
  GTEST_SKIP() << "the host's linker does not make x86-64 libraries";
#endif
  const Scratch scratch;
  const std::string source =
      scratch.write("two.s", "wide: vaddps %zmm1, %zmm2, %zmm3\nret\nplain: ret\n");
  const std::string library = scratch.path("two.so");
  ASSERT_EQ(shell(fmt::format("g++ -shared -nostdlib {} -o {}", source, library)).status, 0);
  const Outcome whole = shell("cyclecast predict --mcpu skylake " + library);
  EXPECT_EQ(whole.status, 0);
  EXPECT_THAT(whole.out, AllOf(HasSubstr("no prediction for wide"), HasSubstr("plain: call")));
  EXPECT_THAT(whole.err, HasSubstr("1 of 2 predictions"));
  EXPECT_EQ(shell("cyclecast predict --mcpu skylake --symbol wide " + library).status, 1);
  EXPECT_EQ(shell("cyclecast predict --mcpu skylake " + source).status, 1);
}

}  // namespace
}  // namespace cyclecast::testing
