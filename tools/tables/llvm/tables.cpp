#include "tables/llvm/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cost/model/model_file.h"
#include "cost/model/registry.h"
#include "support/error.h"
#include "support/fields.h"
#include "support/files.h"
#include "tables/cpus.h"
#include "tables/encodings.h"
#include "x86/forms.h"

namespace cyclecast::tables {
namespace {

/// For each form, the first that costs the same in every table. The tables list only those.
std::vector<x86::FormId> first_alike(std::span<const LlvmCosts> tables) {
  std::map<std::vector<cost::FormCost>, x86::FormId> firsts;
  std::vector<x86::FormId> like;
  for (std::size_t form = 0; form < tables.front().costs.size(); ++form) {
    std::vector<cost::FormCost> costs;
    for (const LlvmCosts& table : tables) costs.push_back(table.costs[form]);
    like.push_back(firsts.try_emplace(costs, form).first->second);
  }
  return like;
}

std::string table_text(std::string_view name, const Core& core, const LlvmCosts& table,
                       std::span<const x86::FormId> like) {
  cost::CpuModel model(table.ports, table.groups);
  model.identity = {std::string(name), std::string(cost::llvm_source)};
  core.describe(model);
  model.parameter_layers.clear();  // The table may serve other cores than this one.
  for (std::size_t port = 0; port < table.ports.size(); ++port)
    if (table.ports[port] == "Serial" || table.ports[port].find("Div") != std::string::npos)
      model.held_units |= cost::PortSet{1} << port;
  for (std::size_t form = 0; form < like.size(); ++form)
    if (like[form] == form) model.assign(form, model.add_row(table.costs[form]));
  return cost::cpu_model_text(
      model, {{"by", "cyclecast-tables"}, {"from", std::string(cost::llvm_credit)}});
}

/// Returns the features that any form needs.
FeatureSet write_catalogue(const Samples& samples, std::span<const x86::FormId> like,
                           const std::string& path) {
  std::string forms = "# Written by cyclecast-tables. Name, features needed, sample, like.\n";
  FeatureSet needed;
  for (std::size_t form = 0; form < samples.size(); ++form) {
    const Sample& sample = samples[form];
    const std::string needs = x86::needed_features(sample.decoded);
    forms += fmt::format("{}\t{}\t{}\t{}\n", sample.name, needs, to_hex(sample.bytes), like[form]);
    for (std::string_view rest = needs; !rest.empty();) needed.emplace(take_field(rest, '+'));
  }
  write_file_atomically(path, forms);
  if (!std::ranges::equal(samples, x86::forms(), {}, &Sample::name, &x86::Form::name))
    fail("the forms have changed: build again with the new forms.tsv, and run again");
  return needed;
}

}  // namespace

std::vector<LlvmTable> llvm_tables() {
  return {{"sandybridge", "sandybridge"},
          {.name = "ivybridge", .core = "ivybridge", .written_for = "sandybridge"},
          {"haswell", "haswell"},
          {"broadwell", "broadwell"},
          {"skylake", "skylake"},
          {"skylake-avx512", "skylake-avx512", {"cascadelake", "cooperlake"}},
          {"icelake-server", "icelake-server", {"icelake-client"}},
          {"alderlake", "alderlake", {"raptorlake"}},
          {"sapphirerapids", "sapphirerapids", {"emeraldrapids"}},
          {"lunarlake", "lion-cove"},
          {"bonnell", "bonnell", {}, false},
          {"silvermont", "airmont", {}, false},
          {"btver2", "btver2", {}, false},
          {"bdver2", "bdver2", {}, false},
          {"znver1", "znver1", {}, false},
          {"znver2", "znver2", {}, false},
          {"znver3", "znver3", {}, false},
          {"znver4", "znver4", {}, false}};
}

void write_llvm_tables(const std::string& folder) {
  Samples samples;
  for (const auto& [name, bytes] : sample_every_form()) samples.emplace_back(name, bytes);
  const Cores cores = all_cores();
  const std::vector<LlvmCpu> cpus = llvm_cpus();
  const std::vector<LlvmTable> tables = llvm_tables();
  std::vector<LlvmCosts> costs;
  costs.reserve(tables.size());
  for (const LlvmTable& table : tables)
    costs.push_back(extract_costs(table, core_named(cores, table.core),
                                  *std::ranges::find(cpus, table.name, &LlvmCpu::name), samples));
  const std::vector<x86::FormId> like = first_alike(costs);
  const FeatureSet needed = write_catalogue(samples, like, folder + "/forms.tsv");
  for (std::size_t i = 0; i < tables.size(); ++i)
    write_file_atomically(
        fmt::format("{}/llvm/{}.model", folder, tables[i].name),
        table_text(tables[i].name, core_named(cores, tables[i].core), costs[i], like));
  write_file_atomically(folder + "/cpus.tsv", cpu_list_text(cpus, cores, needed));
}

}  // namespace cyclecast::tables
