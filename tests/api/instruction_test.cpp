// What the API says that an instruction reads and writes.
#include <cyclecast/cyclecast.h>
#include <cyclecast/cyclecast.hpp>
#include <cyclecast/instruction.hpp>
#include <cyclecast/lab.hpp>

#include "testing.h"

namespace cyclecast::testing {
namespace {

Effects effects_of_text(const std::string& text) {
  const auto code = assemble(".intel_syntax noprefix\n" + text);
  EXPECT_TRUE(code) << code.error();
  return code ? *effects_of(*code) : Effects();
}

std::string names_in(RegisterSet registers) {
  std::string names;
  for (int number = 0; number < static_cast<int>(Register::none); ++number)
    if (registers & set_of(Register(number)))
      names += fmt::format("{} ", to_string(Register(number)));
  return names;
}

TEST(InstructionEffects, RegistersAreWholeAndAPartialWriteAlsoReads) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"mov eax, r9d", "r9 -> rax "},
           {"mov ah, bl", "rax rbx -> rax "},
           {"cmovz eax, ecx", "rax rcx -> rax "},
           {"bsf eax, ecx", "rax rcx -> rax "},
           {"mul rcx", "rax rcx -> rax rdx "},
           {"xor eax, eax", "-> rax "},
           {"xor al, al", "rax -> rax "},
           {"lea rax, [rbx + 2*rcx]", "rcx rbx -> rax "},
           {"push rbx", "rbx rsp -> rsp "},
           {"nop dword ptr [rax]", "-> "},
           {"sqrtss xmm1, xmm2", "zmm1 zmm2 -> zmm1 "},
           {"vpxor xmm1, xmm2, xmm2", "-> zmm1 "},
           {"vpaddd zmm1, zmm2, zmm30", "zmm2 zmm30 -> zmm1 "},
           {"vpaddd zmm1 {k3}, zmm2, zmm2", "zmm1 zmm2 k3 -> zmm1 "},
           {"vpaddd zmm1 {k3}{z}, zmm2, zmm2", "zmm2 k3 -> zmm1 "},
           {"fld1", "x87 -> x87 "},
           {"wrfsbase rax", "rax fs -> fs "},
           {"scasb", "rax rdi -> rdi "},
           {"repe cmpsb", "rcx rsi rdi -> rcx rsi rdi "},
           {"jmp rax", "rax -> rip "},
           {"rdtsc", "other -> rax rdx other "}}) {
    const Effects effects = effects_of_text(text);
    EXPECT_EQ(names_in(effects.registers_read) + "-> " + names_in(effects.registers_written),
              expected)
        << text;
  }
  EXPECT_THAT(names_in(effects_of_text("vzeroupper").registers_written), HasSubstr("zmm15"));
}

TEST(InstructionEffects, FlagsAreToldApart) {
  EXPECT_EQ(effects_of_text("adc eax, ecx").flags_read, flag::carry);
  EXPECT_EQ(effects_of_text("setl al").flags_read, flag::sign | flag::overflow);
  EXPECT_EQ(effects_of_text("movsb").flags_read, flag::direction);
  EXPECT_FALSE(effects_of_text("inc eax").flags_written & flag::carry);
  EXPECT_TRUE(effects_of_text("imul eax, ecx").flags_undefined & flag::zero);
  EXPECT_TRUE(effects_of_text("vptest xmm0, xmm1").flags_written & flag::sign);
  EXPECT_EQ(effects_of_text("shl eax, 3").flags_read, 0);
  for (const char* may_keep_flags : {"shl eax, cl", "shl eax, 32", "repe cmpsb"})
    EXPECT_TRUE(effects_of_text(may_keep_flags).flags_read & flag::zero) << may_keep_flags;
}

TEST(InstructionEffects, AddressesUseTheValuesFromBeforeTheInstruction) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"add word ptr [rax + 4*rcx - 2], 1", "rw 2 at none:rax+4*rcx-2;"},
           {"mov rax, fs:[40]", "r 8 at fs:none+0*none+40;"},
           {"lea rax, [rbx]", ""},
           {"push qword ptr [rip + 16]", "r 8 at none:rip+0*none+16;w 8 at none:rsp+0*none-8;"},
           {"pop qword ptr [rsp]", "w 8 at none:rsp+0*none+8;r 8 at none:rsp+0*none+0;"},
           {"vmovdqu64 zmm0, [rax + 128]", "r 64 at none:rax+0*none+128;"},
           {"vmaskmovps [rax], xmm0, xmm1", "rw 16 at none:rax+0*none+0;"},
           {"vmovdqu32 [rax] {k1}, xmm0", "rw 16 at none:rax+0*none+0;"},
           {"rep movsb", "rw 0 at none:rdi+0*none+0;r 0 at none:rsi+0*none+0;"},
           {"bt [rax], ecx", "r 0 at none:rax+0*none+0;"}}) {
    const Effects effects = effects_of_text(text);
    std::string found;
    for (const MemoryAccess& access : effects.memory())
      found += fmt::format("{}{} {} at {}:{}+{}*{}{:+};", access.is_read ? "r" : "",
                           access.is_written ? "w" : "", access.size, to_string(access.segment),
                           to_string(access.base), access.scale, to_string(access.index),
                           access.displacement);
    EXPECT_EQ(found, expected) << text;
  }
}

TEST(InstructionEffects, CSaysTheSameAndReportsBadBytes) {
  const std::uint8_t code[] = {0x48, 0x03, 0x43, 0x08, 0x90};  // add rax, [rbx + 8]; nop
  const cyclecast_effects effects = cyclecast_effects_of(code, sizeof code);
  EXPECT_EQ(effects.length, 4);
  EXPECT_EQ(effects.registers_read, 1 << CYCLECAST_RAX | 1 << CYCLECAST_RBX);
  EXPECT_TRUE(effects.flags_written & CYCLECAST_OVERFLOW_FLAG);
  EXPECT_EQ(effects.access_count, 1);
  EXPECT_STREQ(cyclecast_register_name(effects.accesses[0].base), "rbx");
  EXPECT_EQ(cyclecast_effects_of(code, 2).status, CYCLECAST_CUT_OFF_INSTRUCTION);
  EXPECT_EQ(cyclecast_effects_of(nullptr, 0).status, CYCLECAST_EMPTY_BLOCK);
  EXPECT_EQ(cyclecast_effects_of(nullptr, 1).status, CYCLECAST_NULL_ARGUMENT);

  std::array<Instruction, 2> block;
  ASSERT_TRUE(Predictor(*Model::for_cpu("skylake")).decode(code, block));
  EXPECT_THAT(effects.form, ::testing::StartsWith("add r64, m64"));
  EXPECT_STREQ(form_of(block[0]), effects.form);
  EXPECT_STREQ(cyclecast_instruction_form(reinterpret_cast<cyclecast_instruction*>(&block[1])),
               "nop");
}

}  // namespace
}  // namespace cyclecast::testing
