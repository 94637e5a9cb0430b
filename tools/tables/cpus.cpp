#include "tables/cpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace cyclecast::tables {
namespace {

std::string canonical_name(std::string name) {
  // clang-format off
  static const std::map<std::string, std::string> aliases = {
      {"atom", "bonnell"}, {"atom_sse4_2", "silvermont"}, {"atom_sse4_2_movbe", "goldmont"},
      {"barcelona", "amdfam10"}, {"core-avx-i", "ivybridge"}, {"core-avx2", "haswell"},
      {"core_2_duo_sse4_1", "penryn"}, {"core_2_duo_ssse3", "core2"},
      {"core_2nd_gen_avx", "sandybridge"}, {"core_3rd_gen_avx", "ivybridge"},
      {"core_4th_gen_avx", "haswell"}, {"core_4th_gen_avx_tsx", "haswell"},
      {"core_5th_gen_avx", "broadwell"}, {"core_5th_gen_avx_tsx", "broadwell"},
      {"core_aes_pclmulqdq", "westmere"}, {"core_i7_sse4_2", "nehalem"}, {"corei7", "nehalem"},
      {"corei7-avx", "sandybridge"}, {"mic_avx512", "knl"}, {"skx", "skylake-avx512"},
      {"slm", "silvermont"}};
  // clang-format on
  if (const auto alias = aliases.find(name); alias != aliases.end()) return alias->second;
  std::ranges::replace(name, '_', '-');
  return name;
}

/// LLVM no longer names the features of CPUs that it has stopped generating code for, and lists no
/// SSE for its generic one.
std::vector<std::string> features_of(const LlvmCpu& cpu, const std::string& canonical) {
  std::vector<std::string> features = cpu.features;
  const auto add = [&](auto... names) { (features.emplace_back(names), ...); };
  if (canonical == "knl" || canonical == "knm") add("avx512er", "avx512pf");
  if (canonical == "knm") add("avx5124fmaps");
  for (const char* start : {"amdfam10", "athlon", "k8", "opteron"})
    if (canonical.starts_with(start)) add("3dnow");
  add("sse2");
  std::ranges::sort(features);
  features.erase(std::ranges::unique(features).begin(), features.end());
  return features;
}

const Core& core_of(const LlvmCpu& cpu, const std::string& canonical, std::span<const LlvmCpu> cpus,
                    std::span<const Core> cores) {
  if (const auto own = std::ranges::find(cores, canonical, &Core::name); own != cores.end())
    return *own;
  for (const Core& core : cores)
    if (std::ranges::find(cpus, core.name, &LlvmCpu::name)->model == cpu.model) return core;
  return cores.front();  // Sandy Bridge, which is LLVM's generic model too.
}

}  // namespace

std::string cpu_rows(std::span<const LlvmCpu> cpus, std::span<const Core> cores,
                     const std::set<std::string, std::less<>>& needed) {
  std::string rows;
  for (const LlvmCpu& cpu : cpus) {
    const std::string canonical = canonical_name(cpu.name);
    const Core& core = core_of(cpu, canonical, cpus, cores);
    const bool own =
        canonical == core.llvm_model || std::ranges::count(core.same_design, canonical);
    std::vector<std::string> features = features_of(cpu, canonical);
    std::erase_if(features,
                  [&](const auto& name) { return name != "sse2" && !needed.contains(name); });
    rows += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", cpu.name, canonical, core.name, core.llvm_model,
                        own ? "own" : "borrowed", fmt::join(features, "+"));
  }
  return rows;
}

}  // namespace cyclecast::tables
