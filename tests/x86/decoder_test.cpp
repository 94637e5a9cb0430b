#include "x86/decoder.h"

#include "blocks.h"
#include "x86/host.h"

namespace cyclecast::testing {
namespace {

using ::testing::Contains;
namespace location = x86::location;

x86::Instruction decoded(std::string_view hex) {
  x86::Instruction instruction{};
  EXPECT_EQ(x86::decode_plainly(from_hex(hex), instruction), Status::ok) << hex;
  return instruction;
}

std::string_view form_name(std::string_view hex) { return x86::forms()[decoded(hex).form].name; }

TEST(Forms, AreNamedByMnemonicEncodingAndOperands) {
  EXPECT_EQ(form_name("48034708"), "add r64, m64");
  EXPECT_EQ(form_name("f0ff07"), "lock inc m32");
  EXPECT_EQ(form_name("488d448708"), "lea r64, [b+i*s+d]");
  EXPECT_EQ(form_name("c5ec58d9"), "vaddps ymm, ymm, ymm");
  EXPECT_EQ(form_name("62f16c595807"), "evex vaddps zmm{k}, zmm, m32bcst");
  EXPECT_EQ(form_name("d3e2"), "shl r32, cl");
}

TEST(Forms, EachSampleDecodesToItsOwnForm) {
  for (const x86::Form& form : x86::forms()) ASSERT_EQ(form_name(form.sample), form.name);
}

TEST(Dependences, FlagsAreSeparate) {
  EXPECT_THAT(decoded("49ffc8").operands.results, Not(Contains(location::carry)));  // dec r8
  EXPECT_THAT(decoded("49ffc8").operands.results, Contains(location::zero));
  EXPECT_THAT(decoded("83d100").operands.sources, Contains(location::carry));  // adc ecx, 0
}

TEST(Dependences, NewerInstructionsHaveTheirOwnAndNotTheirStandIns) {
  EXPECT_EQ(form_name("c4e2e9b4c1"), "vpmadd52luq xmm, xmm, xmm");
  EXPECT_EQ(x86::disassemble(from_hex("c4e26fcbc1")), "vsha512rnds2 ymm0, ymm2, xmm1");
  EXPECT_EQ(decoded("c4e2e9b4c1").operands.destination, location::first_vector);
  EXPECT_EQ(decoded("c4e26bdac1").operands.destination, location::first_vector + 2);  // vsm4rnds4
}

TEST(Dependences, NarrowWritesMerge) {
  EXPECT_TRUE(decoded("88d1").has(x86::merges));                            // mov cl, dl
  EXPECT_FALSE(decoded("89d1").has(x86::merges | x86::reads_destination));  // mov ecx, edx
  EXPECT_TRUE(decoded("f20f51ca").has(x86::merges));                        // sqrtsd xmm1, xmm2
  EXPECT_FALSE(decoded("f20f100e").has(x86::merges));                       // movsd xmm1, [rsi]
  EXPECT_EQ(decoded("b401").operands.destination, location::first_gpr);     // mov ah, 1
}

TEST(Decoder, ErrorsCarryTheOffset) {
  x86::Decoder decoder;
  const auto error_of = [&](const Bytes& code) { return decoder.decode(code).error(); };
  EXPECT_TRUE(decoder.decode(case_bytes("mix.hex")));  // A known head must not hide a short tail.
  EXPECT_EQ(error_of(case_bytes("bad_truncated.hex")), (Error{Status::cut_off_instruction, 9}));
  EXPECT_EQ(error_of(from_hex("900690")), (Error{Status::invalid_instruction, 1}));
  EXPECT_EQ(error_of(from_hex("90d51801c8")), (Error{Status::extension_too_new, 1}));    // APX
  EXPECT_EQ(error_of(from_hex("62f56d4858c1")), (Error{Status::extension_too_new, 0}));  // AVX10.2
  // vsha512msg1 takes no memory, and vpmadd52luq needs W.
  EXPECT_EQ(error_of(from_hex("c4e27fcc06")), (Error{Status::invalid_instruction, 0}));
  EXPECT_EQ(error_of(from_hex("c4e269b4c1")), (Error{Status::invalid_instruction, 0}));
}

// There are more heads than the trie holds, so it is also cleared on the way.
TEST(Decoder, AgreesWithZydisAlone) {
  x86::Decoder decoder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 120'000; ++trial) {
    Bytes code = random_code(random, 1);
    for (int variant = 0; variant < 2; ++variant) {
      x86::Instruction plain{};
      ASSERT_EQ(x86::decode_plainly(code, plain), Status::ok) << to_hex(code);
      ASSERT_EQ(decoder.decode(code)->front(), plain) << to_hex(code);
      const bool ends_in_opcode = to_hex(code).find("0f0f") != std::string::npos;  // 3DNow!
      if (plain.displacement_size + plain.immediate_size > 0 && !ends_in_opcode)
        code.back() ^= 0x81;
    }
  }
}

TEST(Host, IsNamedAsLlvmNamesIt) {
  EXPECT_EQ(x86::cpu_name(true, 0x19, 1, {"avx2"}), "znver3");
  EXPECT_EQ(x86::cpu_name(true, 0x19, 0x11, {"avx512f"}), "znver4");
  EXPECT_EQ(x86::cpu_name(false, 6, 0x55, {"avx512vnni"}), "cascadelake");
  EXPECT_EQ(x86::cpu_name(false, 6, 0x01, {}), "");
  const std::vector<std::string> known = cpu_names();
  for (const bool amd : {false, true})
    for (unsigned signature = 0; signature < 32 * 256; ++signature) {
      const std::string name(x86::cpu_name(amd, signature / 256, signature % 256, {}));
      EXPECT_TRUE(name.empty() || std::ranges::count(known, name) == 1) << name;
    }
}

}  // namespace
}  // namespace cyclecast::testing
