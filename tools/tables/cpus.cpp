#include "tables/cpus.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cost/model/registry.h"
#include "support/error.h"
#include "tables/llvm/tables.h"
#include "x86/features.h"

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

bool is_among(std::string_view name, const Names& names) {
  return std::ranges::count(names, name) > 0;
}

/// LLVM lists what every chip of a name has, but an instruction is refused only if none has it.
std::vector<std::string> features_of(const LlvmCpu& cpu, std::string_view name, const Core& core,
                                     const FeatureSet& needed) {
  // clang-format off
  static const std::pair<std::string_view, Names> also_on_some[] = {
      {"aes", {"westmere", "sandybridge", "ivybridge", "haswell", "broadwell", "silvermont", "airmont"}},
      {"rtm", {"haswell", "broadwell", "skylake", "skylake-avx512", "cascadelake", "cooperlake",
               "icelake-server", "sapphirerapids", "emeraldrapids", "graniterapids", "graniterapids-d",
               "diamondrapids"}},
      {"pku", {"skylake"}}, {"shstk", {"znver3"}},
      {"sse3", {"k8", "opteron", "athlon64", "athlon-fx"}},
      {"cx16", {"k8", "opteron", "athlon64", "athlon-fx"}},
      {"3dnow", {"k8", "k8-sse3", "opteron", "opteron-sse3", "athlon64", "athlon64-sse3", "athlon-fx", "amdfam10"}},
      {"avx512er", {"knl", "knm"}}, {"avx512pf", {"knl", "knm"}}, {"avx5124fmaps", {"knm"}}};
  // clang-format on
  FeatureSet features = {"sse2"};  // No form needs it, but an empty list would mean the host's.
  for (const std::string& feature : cpu.features)
    if (needed.contains(feature)) features.insert(feature);
  for (const auto& [feature, names] : also_on_some)
    if (is_among(name, names)) features.emplace(feature);
  if (!core.is_amd) features.emplace(x86::reserved_nop_feature);
  return {features.begin(), features.end()};
}

LlvmTable table_of(const LlvmCpu& cpu, std::span<const LlvmCpu> cpus) {
  const std::vector<LlvmTable> tables = llvm_tables();
  const auto own = std::ranges::find(tables, canonical_name(cpu.name), &LlvmTable::name);
  if (own != tables.end()) return *own;
  for (const LlvmTable& table : tables)
    if (std::ranges::find(cpus, table.name, &LlvmCpu::name)->model == cpu.model) return table;
  return tables.front();  // Sandy Bridge's, which is LLVM's generic model too.
}

const Core& core_of(std::string_view cpu, const Cores& cores) {
  for (const Core& core : cores)
    if (cpu == core.name || is_among(cpu, core.cpus) || is_among(cpu, core.nearest_to)) return core;
  fail("no core in tools/tables/cores names the CPU {}", cpu);
}

}  // namespace

std::string cpu_list_text(std::span<const LlvmCpu> cpus, const Cores& cores,
                          const FeatureSet& needed) {
  std::map<std::string, const LlvmCpu*> names;
  for (const LlvmCpu& cpu : cpus) names.emplace(cpu.name, &cpu);
  for (const Core& core : cores)
    if (!core.llvm_cpu.empty()) names.emplace(core.name, names.at(std::string(core.llvm_cpu)));

  std::string text = fmt::format(
      "# Written by cyclecast-tables, with the names and features of {}.\n"
      "# Name, canonical name, core, its title, own or borrowed, the core that it was adapted "
      "from, "
      "microcode, fitted layer, LLVM's table, the CPU that it was written for, own or borrowed, "
      "features.\n",
      cost::llvm_credit);
  const auto ownership = [](bool is_own) { return is_own ? "own" : "borrowed"; };
  for (const auto& [name, cpu] : names) {
    const std::string canonical = name == cpu->name ? canonical_name(name) : name;
    const Core& core = core_of(canonical, cores);
    const LlvmTable table = table_of(*cpu, cpus);
    text += fmt::format(
        "{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\n", name, canonical, core.name, core.title,
        ownership(!is_among(canonical, core.nearest_to)), core.adapted_from, core.microcode,
        core.fitted_like, table.name, table.written_for,
        ownership(canonical == table.written_for || is_among(canonical, table.same_design)),
        fmt::join(features_of(*cpu, canonical, core, needed), "+"));
  }
  return text;
}

}  // namespace cyclecast::tables
