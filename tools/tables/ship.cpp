// A calibration has only the forms that its host could run, and a hypervisor may have hidden some
// of the core's. Those come from the model that is shipped now.
#include "tables/ship.h"

#include <map>

#include "cost/model/cpu_list.h"
#include "cost/model/model_file.h"
#include "cost/model/registry.h"
#include "support/files.h"
#include "support/stored_file.h"
#include "x86/forms.h"

namespace cyclecast::tables {
namespace {

using cost::CpuModel;

/// Returns the cost of a form of `other` on the ports of the same names. Work on ports that are
/// missing there, as after `calibrate --from`, goes to the first port.
cost::FormCost on_ports_of(const CpuModel& cpu, std::vector<cost::PortSet>& groups,
                           const CpuModel& other, x86::FormId form) {
  cost::FormCost cost = other.cost(other.row_of(form));
  for (cost::PortUse& use : cost.uses) {
    if (use.cycles == 0) continue;
    cost::PortSet ports = 0;
    for (std::size_t port = 0; port < other.port_names().size(); ++port)
      if (const auto same = std::ranges::find(cpu.port_names(), other.port_names()[port]);
          other.port_sets()[use.group] >> port & 1 && same != cpu.port_names().end())
        ports |= 1U << (same - cpu.port_names().begin());
    if (ports == 0) {
      ports = 1;
      cost.has_measured_ports = false;
    }
    if (std::ranges::count(groups, ports) == 0) groups.push_back(ports);
    use.group = std::ranges::find(groups, ports) - groups.begin();
  }
  return cost;
}

CpuModel completed(const CpuModel& calibrated, const CpuModel& shipped) {
  std::vector<cost::PortSet> groups = calibrated.port_sets();
  std::vector<cost::FormCost> costs;
  for (std::size_t form = 0; form < x86::forms().size(); ++form)
    costs.push_back(calibrated.row_of(form) == CpuModel::no_row
                        ? on_ports_of(calibrated, groups, shipped, form)
                        : calibrated.cost(calibrated.row_of(form)));
  CpuModel model(calibrated.port_names(), groups);
  std::map<cost::FormCost, CpuModel::Row> rows;
  for (std::size_t form = 0; form < costs.size(); ++form) {
    // A reader gives a form that is left out the cost of the one that it is like.
    const x86::FormId like = x86::forms()[form].like;
    if (like != form && costs[form] == costs[like]) continue;
    if (!rows.contains(costs[form])) rows[costs[form]] = model.add_row(costs[form]);
    model.assign(form, rows[costs[form]]);
  }
  for (int i = 0; i < static_cast<int>(cost::ExtraWork::count); ++i)
    if (const auto work = static_cast<cost::ExtraWork>(i);
        calibrated.row_of(work) != CpuModel::no_row)
      model.assign(work, calibrated.cost(calibrated.row_of(work)).uses);
  model.parameters = calibrated.parameters;
  model.parameter_layers = calibrated.parameter_layers;
  model.held_units = calibrated.held_units;
  return model;
}

}  // namespace

std::string ship_calibration(const std::string& path, const std::string& folder) {
  const std::string text = read_file(path);
  const CpuModel calibrated = cost::parse_cpu_model(text, path);
  if (calibrated.identity.source != cost::calibrated_source)
    fail("{}: it was not made by `cyclecast calibrate`: its source is '{}'", path,
         calibrated.identity.source);
  if (calibrated.parameter_layers.empty())
    fail("{}: it is from a release that did not probe the core; run `cyclecast calibrate` again",
         path);
  const cost::Cpu cpu = cost::find_cpu(calibrated.identity.cpu);
  if (cpu.is_unknown_host())
    fail("{}: {} needs a name in the list of CPUs before a model can be shipped for it", path,
         cpu.name);

  const bool has_own_core = !cpu.core.empty() && !cpu.borrows_core;
  const std::string name = has_own_core ? std::string(cpu.core) : cpu.canonical_name;
  CpuModel model = completed(calibrated, cost::whole_model(cpu.name));
  model.identity = {name, std::string(cost::shipped_source)};
  cost::Provenance made = {{"timed on", cpu.name}};
  const Json header = Json::parse(text.substr(0, text.find('\n')));
  for (const auto& [key, value] : header.at("made").items()) made.emplace_back(key, value);
  const std::string output = fmt::format("{}/calibrated/{}.model", folder, name);
  write_file_atomically(output, cost::cpu_model_text(model, made));
  return output;
}

}  // namespace cyclecast::tables
