// Assembly as people write it: with data among the code, macros, includes and new instructions.
#include "program/input/reading.h"
#include "support/files.h"
#include "x86/forms.h"

namespace cyclecast::testing {
namespace {

constexpr const char* squaring_loop = "0fafc0ffc975f9";

std::string hand_written(const std::string& name) {
  return read_file(case_path("hand-written/" + name));
}

TEST(HandWritten, DataAndOtherSectionsCostNothingButThemselves) {
  for (const char* name :
       {"table.s", "table-first.s", "banner.s", "dollar.asm", "segmacro.lst", "struc2.lst"})
    EXPECT_EQ(hex_of(hand_written(name)), squaring_loop) << name;
  EXPECT_EQ(hex_of(hand_written("init.s"), {.loops_only = true}), squaring_loop);
  expect_bytes({
      {"f: ret\nname: .asciz \"All of this decodes: no-one home\"\ng: cld\nret", "c3 fcc3"},
      {".globl f, table\nf: ret\ntable: .long 1, 2, 3, 4", "c3"},
      {"f: jmp .L1\n.ascii \"no name\"\n.L1: ret", "eb07 c3"},
      {".globl f\n.Lmask: .byte 3, 2, 1, 0, 7, 6\nf: ret", "c3"},
      // Input and output are rare, but a function that returns is code.
      {"f: ret\nport: in %dx, %al\nret", "c3 ecc3"},
  });
}

TEST(HandWritten, PlainLabelsThatMakeALoopAreOneFunction) {
  expect_bytes({
      {"a: cld\njmp b\nb: std\njmp c\nc: dec %ecx\njnz a\nret", "fceb00fdeb00ffc975f6"},
      {"top: dec %ecx\njz done\njmp more\nmore: cld\njmp top\ndone: ret", "ffc97405eb00fcebf7"},
  });
  // Nothing leads from f to g, so its branch is a tail call.
  EXPECT_THAT(names_of("f: ret\ng: jnz f\nret"), Contains("f"));
}

TEST(HandWritten, AnUnreadableFunctionCostsOnlyItself) {
  for (const auto& [instruction, extension] :
       {std::pair{"add %r16, %rax", "belongs to APX"},
        {"vaddbf16 %zmm1, %zmm2, %zmm0", "belongs to AVX10.2"}}) {
    const std::string text = fmt::format("new: {}\nret\nold: cld\nret", instruction);
    ::testing::internal::CaptureStderr();
    EXPECT_EQ(hex_of(text), "fcc3");
    EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr(extension));
    EXPECT_THAT(hex_of(text, {.symbol = "new"}), HasSubstr(extension));
  }
}

TEST(HandWritten, AnotherLanguageIsNamedOnlyOnFirmEvidence) {
  EXPECT_THAT(hex_of(hand_written("plan9.s")), HasSubstr("go tool objdump"));
  expect_errors({
      {"f:\nsub r1, r2\njg f", "in:2:"},
      {"define(`N', `%rdx')\nPROLOGUE(f)\ntest N, N", "input for m4"},
      {"#! /usr/bin/env perl\nuse strict;\n$code.=<<___;\nadd %rax,%rbx", "Perl"},
      {"f:\nldr r0, [r1]\nadd r0, r0, #1\nbx lr", "32-bit Arm"},
      {"add rax, rbx\nadd rcx, rdx\nadd t0, t1", "in:3: "},
  });
  EXPECT_THAT(hex_of("f:\nsub r1, r2\njg f"), Not(HasSubstr("Arm")));
  EXPECT_THAT(hex_of("add rax, rbx\nadd rcx, rdx\nfrob t0, t1"), Not(HasSubstr("RISC-V")));
}

TEST(NewerInstructions, AreWhatLlvmMakesOfTheirText) {
  int forms = 0;
  for (const x86::Form& form : x86::forms()) {
    x86::Decoded decoded;
    x86::decode_full(from_hex(form.sample), decoded);
    // The text of a narrowing load does not give its size.
    if (!decoded.newer || form.name.starts_with("vcvtneps2bf16 xmm, m")) continue;
    ++forms;
    const std::string text = "{vex} " + x86::disassemble(from_hex(form.sample));
    EXPECT_EQ(hex_of(text), form.sample) << text;
  }
  EXPECT_EQ(forms, 87);
}

class RealAssemblers : public ::testing::Test {
 protected:
  void SetUp() override {
#ifndef __x86_64__
    GTEST_SKIP() << "the host's assembler does not make x86-64 code";
#endif
  }

  std::vector<flow::Region> regions(const std::string& path, std::vector<std::string> flags = {}) {
    flow::CodeFile file = input::read({.path = path, .assembler_flags = std::move(flags)});
    return flow::RegionFinder(file, {}).next();
  }

  Scratch scratch;
};

TEST_F(RealAssemblers, NasmExpandsMacrosAndTheLinesAreTheUsers) {
  EXPECT_EQ(to_hex(regions(case_path("hand-written/nasm_rep.asm")).at(0).bytes),
            "480fafdb480fafdb480fafdb41ffc875ef");
  scratch.write("macros.inc", "%macro again 1\ndec ecx\njnz %1\n%endmacro\n");
  const std::string path =
      scratch.write("f.asm",
                    "\xef\xbb\xbf%include \"macros.inc\"\r\n\r\nf:\r\n.next:\r\n"
                    "imul REG, \\\r\n REG\r\nagain .next\r\nret\r\n");
  const flow::Region loop = regions(path, {"-DREG=eax"}).at(0);
  EXPECT_EQ(to_hex(loop.bytes), squaring_loop);
  EXPECT_EQ(loop.name, "f at f.next");
  EXPECT_EQ(loop.source_file, path);
  EXPECT_EQ(loop.source_line, 7);
  EXPECT_THAT(failure_of([&] { regions(path); }),
              AllOf(HasSubstr("f.asm:5: error"), HasSubstr("-D flags after --")));
}

TEST_F(RealAssemblers, TheCompilerRunsThePreprocessor) {
  scratch.write("registers.h", "#define COUNT %ecx\n");
  const flow::Region loop =
      regions(scratch.write("f.S",
                            "#include \"registers.h\"\n\nf:\n.Lnext: imul REG, REG\n"
                            "dec COUNT\njnz .Lnext\nret\n"),
              {"-D", "REG=%eax"})
          .at(0);
  EXPECT_EQ(to_hex(loop.bytes), squaring_loop);
  EXPECT_EQ(loop.name, "f at .Lnext");
  EXPECT_EQ(loop.source_line, 6);
  scratch.write("body.s", "imul %eax, %eax\n");
  EXPECT_EQ(
      to_hex(
          regions(scratch.write("g.s", "1:\n.include \"body.s\"\ndec %ecx\njnz 1b\n")).at(0).bytes),
      squaring_loop);
}

TEST_F(RealAssemblers, MarkersStillCount) {
  for (const char* text :
       {"%rep 1\nclc\n%endrep\n; LLVM-MCA-BEGIN mine\ncld\nstd ; LLVM-MCA-END\nret\n",
        "#define A clc\nA\n# LLVM-MCA-BEGIN mine\ncld\nstd # LLVM-MCA-END\nret\n"}) {
    const std::vector<flow::Region> marked = regions(scratch.write("marked", text));
    ASSERT_EQ(marked.size(), 1) << text;
    EXPECT_EQ(marked[0].name, "mine");
    EXPECT_EQ(to_hex(marked[0].bytes), "fcfd");
  }
}

TEST_F(RealAssemblers, WhatCannotBeAssembledGetsItsTrueCause) {
  const auto failure = [&](std::string_view text) {
    return failure_of([&] { regions(scratch.write("bad", text)); });
  };
  EXPECT_THAT(failure("%include \"x86inc.asm\"\ncglobal f\nsub r1, r2\n"),
              AllOf(HasSubstr("bad:1: "), HasSubstr("x86inc.asm"), HasSubstr("after --")));
  EXPECT_THAT(failure("%rep 2\nbits 32\nnop\n%endrep\n"),
              HasSubstr("bad:2: this is 16- or 32-bit"));
  EXPECT_THAT(failure(hand_written("plan9.s")), HasSubstr("go tool objdump"));
  EXPECT_THAT(failure("#include <stdio.h>\nint main() { puts(\"a\"); }"), HasSubstr("C or C++"));
  const std::string path = std::getenv("PATH");
  setenv("PATH", scratch.path().c_str(), 1);
  const std::string without_nasm = failure("%rep 2\nnop\n%endrep\n");
  setenv("PATH", path.c_str(), 1);
  EXPECT_THAT(without_nasm, HasSubstr("need nasm; install that"));
}

TEST_F(RealAssemblers, AStringAfterAFunctionOfAnObjectIsNotCode) {
  const std::string object = scratch.path("banner.o");
  ASSERT_EQ(shell(fmt::format("cc -c {} -o {}", case_path("hand-written/banner.s"), object)).status,
            0);
  EXPECT_EQ(hex_of(read_file(object)), squaring_loop);
}

}  // namespace
}  // namespace cyclecast::testing
