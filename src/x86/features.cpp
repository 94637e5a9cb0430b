#include "x86/features.h"

#include <algorithm>
#include <utility>

#include "support/fields.h"

namespace cyclecast::x86 {
namespace {

/// The start of the name of one of Zydis's ISA sets, and the features that it needs. The first
/// match counts. What is not listed runs on every x86-64 CPU, if only as a no-op or in the kernel.
// clang-format off
constexpr std::pair<std::string_view, std::string_view> features_of_sets[] = {
    {"ADOX_ADCX", "adx"}, {"AES", "aes"}, {"AMD3DNOW", "3dnow"}, {"AMX_BF16", "amx-bf16"},
    {"AMX_INT8", "amx-int8"}, {"AMX_TILE", "amx-tile"}, {"AVX2", "avx2"}, {"AVX512BW", "avx512bw"},
    {"AVX512CD", "avx512cd"}, {"AVX512DQ", "avx512dq"}, {"AVX512ER", "avx512er"},
    {"AVX512F", "avx512f"}, {"AVX512PF", "avx512pf"}, {"AVX512_4", "avx5124fmaps"},
    {"AVX512_BF16", "avx512bf16"}, {"AVX512_BITALG", "avx512bitalg"}, {"AVX512_FP16", "avx512fp16"},
    {"AVX512_GFNI", "avx512f+gfni"}, {"AVX512_IFMA", "avx512ifma"}, {"AVX512_VAES", "avx512f+vaes"},
    {"AVX512_VBMI2", "avx512vbmi2"}, {"AVX512_VBMI", "avx512vbmi"}, {"AVX512_VNNI", "avx512vnni"},
    {"AVX512_VP2INTERSECT", "avx512vp2intersect"}, {"AVX512_VPCLMULQDQ", "avx512f+vpclmulqdq"},
    {"AVX512_VPOPCNTDQ", "avx512vpopcntdq"}, {"AVXAES", "avx+aes"}, {"AVX_GFNI", "avx+gfni"},
    {"AVX_VNNI", "avxvnni"}, {"AVX", "avx"}, {"BMI1", "bmi"}, {"BMI2", "bmi2"}, {"CET", "shstk"},
    {"CLFLUSHOPT", "clflushopt"}, {"CLWB", "clwb"}, {"CLZERO", "clzero"}, {"CMPXCHG16B", "cx16"},
    {"ENQCMD", "enqcmd"}, {"F16C", "f16c"}, {"FMA4", "fma4"}, {"FMA", "fma"}, {"GFNI", "gfni"},
    {"HRESET", "hreset"}, {"KEYLOCKER", "kl"}, {"LWP", "lwp"}, {"LZCNT", "lzcnt"},
    {"MONITORX", "mwaitx"}, {"MOVBE", "movbe"}, {"MOVDIR", "movdiri"}, {"PADLOCK", "padlock"},
    {"PCLMULQDQ", "pclmul"}, {"PKU", "pku"}, {"POPCNT", "popcnt"}, {"PT", "ptwrite"},
    {"RDPID", "rdpid"}, {"RDPRU", "rdpru"}, {"RDRAND", "rdrnd"}, {"RDSEED", "rdseed"},
    {"RDWRFSGS", "fsgsbase"}, {"RTM", "rtm"}, {"SERIALIZE", "serialize"}, {"SHA", "sha"},
    {"SSE3", "sse3"}, {"SSE42", "sse4.2"}, {"SSE4A", "sse4a"}, {"SSE4", "sse4.1"},
    {"SSSE3", "ssse3"}, {"TBM", "tbm"}, {"TSX_LDTRK", "tsxldtrk"}, {"UINTR", "uintr"},
    {"VAES", "vaes"}, {"VPCLMULQDQ", "vpclmulqdq"}, {"WAITPKG", "waitpkg"}, {"XOP", "xop"},
    {"XSAVEC", "xsavec"}, {"XSAVEOPT", "xsaveopt"}, {"XSAVES", "xsaves"}, {"XSAVE", "xsave"}};
// clang-format on

/// Compilers emit these for every target: an older CPU runs tzcnt as bsf, and the rest as no-ops.
bool runs_anywhere(ZydisMnemonic mnemonic) {
  return mnemonic == ZYDIS_MNEMONIC_TZCNT || mnemonic == ZYDIS_MNEMONIC_ENDBR32 ||
         mnemonic == ZYDIS_MNEMONIC_ENDBR64 || mnemonic == ZYDIS_MNEMONIC_RDSSPD ||
         mnemonic == ZYDIS_MNEMONIC_RDSSPQ;
}

}  // namespace

bool is_reserved_nop(const ZydisDecodedInstruction& instruction) noexcept {
  return instruction.mnemonic == ZYDIS_MNEMONIC_NOP && instruction.opcode == 0x0d;
}

std::string needed_features(const Decoded& decoded) {
  if (decoded.newer) return std::string(decoded.newer->feature);
  const ZydisDecodedInstruction& instruction = decoded.info;
  if (is_reserved_nop(instruction)) return std::string(reserved_nop_feature);
  if (runs_anywhere(instruction.mnemonic)) return "";
  const std::string_view set = ZydisISASetGetString(instruction.meta.isa_set);
  const bool narrow = set.starts_with("AVX512") && (set.ends_with("128") || set.ends_with("256"));
  for (const auto& [start, features] : features_of_sets)
    if (set.starts_with(start)) return std::string(features) + (narrow ? "+avx512vl" : "");
  return "";
}

std::string_view missing_feature(std::string_view needs, const Features& features) {
  while (!needs.empty()) {
    const std::string_view feature = take_field(needs, '+');
    if (std::ranges::find(features, feature) == features.end()) return feature;
  }
  return {};
}

}  // namespace cyclecast::x86
