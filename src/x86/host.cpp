// The library may not link LLVM, and the compiler's __builtin_cpu_is knows only the CPUs of its
// day, so the host is identified here.
#include "x86/host.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#if defined(__x86_64__)
#include <cpuid.h>
#include <sched.h>
#endif

namespace cyclecast::x86 {
namespace {

std::string_view intel_name(unsigned family, unsigned model, const Features& features) {
  if (family != 6) return family == 15 ? "nocona" : family == 19 ? "diamondrapids" : "";
  if (model == 0x55)
    return missing_feature("avx512bf16", features).empty()   ? "cooperlake"
           : missing_feature("avx512vnni", features).empty() ? "cascadelake"
                                                             : "skylake-avx512";
  // Model 0xB5 is sold as Arrow Lake-U, but has Meteor Lake's cores.
  // clang-format off
  static const std::pair<std::string_view, std::array<unsigned, 6>> models_of_cpus[] = {
      {"core2", {0x0f, 0x16}}, {"penryn", {0x17, 0x1d}}, {"nehalem", {0x1a, 0x1e, 0x1f, 0x2e}},
      {"westmere", {0x25, 0x2c, 0x2f}}, {"sandybridge", {0x2a, 0x2d}}, {"ivybridge", {0x3a, 0x3e}},
      {"haswell", {0x3c, 0x3f, 0x45, 0x46}}, {"broadwell", {0x3d, 0x47, 0x4f, 0x56}},
      {"skylake", {0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6}}, {"cannonlake", {0x66}},
      {"icelake-client", {0x7d, 0x7e}}, {"icelake-server", {0x6a, 0x6c}}, {"rocketlake", {0xa7}},
      {"tigerlake", {0x8c, 0x8d}}, {"alderlake", {0x97, 0x9a}}, {"raptorlake", {0xb7, 0xba, 0xbf}},
      {"meteorlake", {0xaa, 0xac, 0xb5}}, {"gracemont", {0xbe}}, {"arrowlake", {0xc5}},
      {"arrowlake-s", {0xc6}}, {"lunarlake", {0xbd}}, {"pantherlake", {0xcc}},
      {"sapphirerapids", {0x8f}}, {"emeraldrapids", {0xcf}}, {"graniterapids", {0xad}},
      {"graniterapids-d", {0xae}}, {"bonnell", {0x1c, 0x26, 0x27, 0x35, 0x36}},
      {"silvermont", {0x37, 0x4a, 0x4d, 0x5a, 0x5d}}, {"airmont", {0x4c, 0x75}},
      {"goldmont", {0x5c, 0x5f}},
      {"goldmont-plus", {0x7a}}, {"tremont", {0x86, 0x8a, 0x96, 0x9c}}, {"sierraforest", {0xaf}},
      {"grandridge", {0xb6}}, {"clearwaterforest", {0xdd}}, {"knl", {0x57}}, {"knm", {0x85}}};
  // clang-format on
  for (const auto& [name, models] : models_of_cpus)
    if (model != 0 && std::ranges::count(models, model) > 0) return name;
  return "";
}

/// The family also holds Zen 6. The ranges are those of Linux and LLVM.
std::string_view zen5_name(unsigned model) {
  const auto is_within = [&](unsigned first, unsigned last) {
    return model >= first && model <= last;
  };
  if (is_within(0x20, 0x3f) || is_within(0x60, 0x6f)) return "znver5-mobile";  // Strix and Krackan.
  return model <= 0x4f || is_within(0x70, 0x7f) || is_within(0xd0, 0xd7) ? "znver5" : "";
}

std::string_view amd_name(unsigned family, unsigned model, const Features& features) {
  switch (family) {
    case 0x0f: return "k8";
    case 0x10: return "amdfam10";
    case 0x14: return "btver1";
    case 0x15:
      if (model >= 0x30) return model >= 0x60 ? "bdver4" : "bdver3";
      return model >= 0x10 || model == 2 ? "bdver2" : "bdver1";
    case 0x16: return "btver2";
    case 0x17: return model >= 0x30 ? "znver2" : "znver1";
    case 0x19: return missing_feature("avx512f", features).empty() ? "znver4" : "znver3";
    case 0x1a: return zen5_name(model);
    default: return "";
  }
}

#if defined(__x86_64__)

enum Register { eax, ebx, ecx, edx };
/// The bits of XCR0 that say that the operating system saves a feature's registers.
enum State : unsigned { plain = 0, ymm = 0x6, zmm = 0xe6, tiles = 0x60000 };

struct FeatureBit {
  std::string_view name;
  unsigned leaf;
  Register reg;
  unsigned bit;
  State state = plain;
  unsigned subleaf = 0;
};

constexpr unsigned amd_leaf = 0x80000001;
constexpr unsigned amd_leaf_8 = 0x80000008;
constexpr unsigned osxsave_bit = 27;
constexpr unsigned hypervisor_bit = 31;
// clang-format off
constexpr FeatureBit feature_bits[] = {
    {"sse3", 1, ecx, 0}, {"pclmul", 1, ecx, 1}, {"ssse3", 1, ecx, 9}, {"fma", 1, ecx, 12, ymm},
    {"cx16", 1, ecx, 13}, {"sse4.1", 1, ecx, 19}, {"sse4.2", 1, ecx, 20}, {"movbe", 1, ecx, 22},
    {"popcnt", 1, ecx, 23}, {"aes", 1, ecx, 25}, {"xsave", 1, ecx, osxsave_bit},
    {"avx", 1, ecx, 28, ymm}, {"f16c", 1, ecx, 29, ymm}, {"rdrnd", 1, ecx, 30},
    {"fsgsbase", 7, ebx, 0}, {"bmi", 7, ebx, 3}, {"avx2", 7, ebx, 5, ymm}, {"bmi2", 7, ebx, 8},
    {"rtm", 7, ebx, 11}, {"avx512f", 7, ebx, 16, zmm}, {"avx512dq", 7, ebx, 17, zmm},
    {"rdseed", 7, ebx, 18}, {"adx", 7, ebx, 19}, {"avx512ifma", 7, ebx, 21, zmm},
    {"clflushopt", 7, ebx, 23}, {"clwb", 7, ebx, 24}, {"avx512pf", 7, ebx, 26, zmm},
    {"avx512er", 7, ebx, 27, zmm}, {"avx512cd", 7, ebx, 28, zmm}, {"sha", 7, ebx, 29},
    {"avx512bw", 7, ebx, 30, zmm}, {"avx512vl", 7, ebx, 31, zmm}, {"avx512vbmi", 7, ecx, 1, zmm},
    {"pku", 7, ecx, 4}, {"waitpkg", 7, ecx, 5}, {"avx512vbmi2", 7, ecx, 6, zmm},
    {"shstk", 7, ecx, 7}, {"gfni", 7, ecx, 8}, {"vaes", 7, ecx, 9, ymm},
    {"vpclmulqdq", 7, ecx, 10, ymm}, {"avx512vnni", 7, ecx, 11, zmm},
    {"avx512bitalg", 7, ecx, 12, zmm}, {"avx512vpopcntdq", 7, ecx, 14, zmm}, {"rdpid", 7, ecx, 22},
    {"movdiri", 7, ecx, 27}, {"avx512vp2intersect", 7, edx, 8, zmm}, {"serialize", 7, edx, 14},
    {"tsxldtrk", 7, edx, 16}, {"amx-bf16", 7, edx, 22, tiles}, {"avx512fp16", 7, edx, 23, zmm},
    {"amx-tile", 7, edx, 24, tiles}, {"amx-int8", 7, edx, 25, tiles},
    {"avxvnni", 7, eax, 4, ymm, 1}, {"avx512bf16", 7, eax, 5, zmm, 1},
    {"sha512", 7, eax, 0, ymm, 1}, {"sm3", 7, eax, 1, ymm, 1}, {"sm4", 7, eax, 2, ymm, 1},
    {"avxifma", 7, eax, 23, ymm, 1}, {"avxvnniint8", 7, edx, 4, ymm, 1},
    {"avxneconvert", 7, edx, 5, ymm, 1}, {"avxvnniint16", 7, edx, 10, ymm, 1},
    {"xsaveopt", 13, eax, 0, plain, 1}, {"xsavec", 13, eax, 1, plain, 1},
    {"xsaves", 13, eax, 3, plain, 1}, {"lzcnt", amd_leaf, ecx, 5}, {"sse4a", amd_leaf, ecx, 6},
    {"xop", amd_leaf, ecx, 11, ymm}, {"fma4", amd_leaf, ecx, 16, ymm}, {"tbm", amd_leaf, ecx, 21},
    {"mwaitx", amd_leaf, ecx, 29}, {"3dnow", amd_leaf, edx, 31}, {"clzero", amd_leaf_8, ebx, 0},
    {"rdpru", amd_leaf_8, ebx, 4}};
// clang-format on

constexpr unsigned intel_core_leaf = 0x1a;
constexpr unsigned amd_topology_leaf = 0x80000026;

/// cpuid describes only the core that runs it, so this thread visits each one.
std::vector<HybridCpu> allowed_cpus(bool amd) {
  std::vector<HybridCpu> cpus;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return cpus;
  for (int number = 0; number < CPU_SETSIZE; ++number) {
    cpu_set_t one{};
    CPU_SET(number, &one);
    if (!CPU_ISSET(number, &allowed) || sched_setaffinity(0, sizeof one, &one) != 0) continue;
    std::array<unsigned, 4> out{};
    __get_cpuid_count(amd ? amd_topology_leaf : intel_core_leaf, 0, &out[eax], &out[ebx], &out[ecx],
                      &out[edx]);
    constexpr unsigned intel_atom = 0x20;
    cpus.push_back(amd ? HybridCpu{number, out[ebx] >> 28 != 0, 0}
                       : HybridCpu{number, out[eax] >> 24 == intel_atom, out[eax] & 0xffffff});
  }
  sched_setaffinity(0, sizeof allowed, &allowed);
  return cpus;
}

Host identify_host() {
  // Each cpuid traps to the hypervisor, so a leaf is read only once.
  std::map<std::pair<unsigned, unsigned>, std::array<unsigned, 4>> leaves;
  const auto cpuid = [&](unsigned leaf, Register reg, unsigned subleaf = 0) {
    auto [found, is_new] = leaves.try_emplace({leaf, subleaf});
    auto& out = found->second;
    if (is_new) __get_cpuid_count(leaf, subleaf, &out[eax], &out[ebx], &out[ecx], &out[edx]);
    return out[reg];
  };
  unsigned saved_state = 0;
  if (cpuid(1, ecx) >> osxsave_bit & 1) asm volatile("xgetbv" : "=a"(saved_state) : "c"(0) : "edx");

  Host found;
  for (const auto& [name, leaf, reg, bit, state, subleaf] : feature_bits)
    if ((cpuid(leaf, reg, subleaf) >> bit & 1) && (saved_state & state) == state)
      found.features.emplace_back(name);

  const bool amd = cpuid(0, ebx) != signature_INTEL_ebx;
  if (!amd) found.features.emplace_back(reserved_nop_feature);
  const unsigned signature = cpuid(1, eax);
  const unsigned family = (signature >> 8 & 15) + (signature >> 20 & 255);
  const unsigned model = (signature >> 4 & 15) | (signature >> 12 & 0xf0);
  found.name = found.nearest = cpu_name(amd, family, model, found.features);
  if (is_generic_virtual_cpu(family, model, cpuid(1, ecx) >> hypervisor_bit & 1))
    found.name.clear();
  if (found.name.empty()) {
    found.name = fmt::format("{}-family{}-model{}", amd ? "amd" : "intel", family, model);
    found.nearest = nearest_cpu(amd, found.features);
  }
  const bool is_hybrid = amd ? cpuid(amd_topology_leaf, eax) >> 30 & 1 : cpuid(7, edx) >> 15 & 1;
  return is_hybrid ? on_one_kind_of_core(found, amd, allowed_cpus(amd)) : found;
}

#else

Host identify_host() { return {"x86-64-v4", "x86-64-v4", {}}; }

#endif

}  // namespace

std::string_view cpu_name(bool amd, unsigned family, unsigned model, const Features& features) {
  return amd ? amd_name(family, model, features) : intel_name(family, model, features);
}

Host on_one_kind_of_core(Host chip, bool amd, std::span<const HybridCpu> allowed) {
  if (allowed.empty()) return chip;
  // Arrow Lake-H has efficiency cores of two designs, and the newer is the faster.
  const auto rank = [](const HybridCpu& cpu) { return std::pair(!cpu.is_efficient, cpu.design); };
  const HybridCpu best = std::ranges::max(allowed, {}, rank);
  for (const HybridCpu& cpu : allowed)
    if (rank(cpu) == rank(best)) chip.cpus.push_back(cpu.number);
  // AMD's dense cores have the same pipeline as its others.
  if (amd || !best.is_efficient) return chip;
  static constexpr std::array designs = {"tremont", "gracemont", "crestmont", "skymont"};
  const bool is_known = best.design < designs.size();
  chip.nearest = is_known ? designs[best.design] : designs.back();
  chip.name = is_known ? chip.nearest : chip.name + "-efficiency";
  return chip;
}

bool is_generic_virtual_cpu(unsigned family, unsigned model, bool is_guest) {
  // QEMU and KVM report family 15, or family 6 with a model that never had 64 bits.
  constexpr unsigned first_64_bit_model = 0x0f;
  return is_guest && (family == 15 || (family == 6 && model < first_64_bit_model));
}

std::string_view nearest_cpu(bool amd, const Features& features) {
  using Mark = std::pair<std::string_view, std::string_view>;
  // A feature, and the first core to have it. The last is for a guest that is shown few features:
  // its host is far more likely to be a server of these years than to lack them.
  static constexpr Mark of_amd[] = {
      {"avxvnni", "znver5"}, {"avx512f", "znver4"}, {"vaes", "znver3"}, {"", "znver2"}};
  static constexpr Mark of_intel[] = {{"amx-tile", "graniterapids"},
                                      {"avx512fp16", "sapphirerapids"},
                                      {"avxvnni", "lion-cove"},
                                      {"avx512vbmi2", "icelake-server"},
                                      {"", "cascadelake"}};
  const std::span<const Mark> marks = amd ? std::span<const Mark>(of_amd) : of_intel;
  return std::ranges::find_if(
             marks, [&](const Mark& mark) { return missing_feature(mark.first, features).empty(); })
      ->second;
}

const Host& host() {
  static const Host found = identify_host();
  return found;
}

}  // namespace cyclecast::x86
