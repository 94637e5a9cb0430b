// Turns drafts, whose ports have names, into a model, whose ports and groups have numbers.
#include "tables/measured/core_model.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "cost/model/registry.h"
#include "support/error.h"
#include "tables/measured/ports.h"
#include "tables/measured/units.h"
#include "x86/forms.h"

namespace cyclecast::tables {
namespace {

/// These are not ports, but units that an instruction can hold for several cycles.
const std::vector<std::string> held_units = {"Divider", "FPDivider", "ToInteger", "ToVector",
                                             "Serial"};

class Numbering {
 public:
  explicit Numbering(const Ports& ports) {
    const PortNames all = all_ports(ports);
    names.assign(all.begin(), all.end());
    // p2 comes before p10.
    std::ranges::stable_sort(names, {}, [](const std::string& name) {
      return std::pair(name.substr(0, name.find_first_of("0123456789")), name.size());
    });
    names.insert(names.end(), held_units.begin(), held_units.end());
  }

  cost::PortSet set_of(const PortNames& ports) const {
    cost::PortSet set = 0;
    for (const std::string& port : ports)
      set |= cost::PortSet{1} << (std::ranges::find(names, port) - names.begin());
    return set;
  }

  cost::PortUses uses_of(const Works& works, std::string_view form) {
    std::map<cost::PortSet, float> counts;
    for (const Work& work : works) counts[set_of(work.ports)] += work.count;
    // Microcode can have more kinds of micro-op than a cost holds. The fewest matter least.
    std::vector<std::pair<cost::PortSet, float>> sorted(counts.begin(), counts.end());
    cost::PortUses uses{};
    if (sorted.size() > uses.size()) {
      std::ranges::stable_sort(sorted, std::greater(), [](const auto& use) {
        return use.second / std::popcount(use.first);
      });
      sorted.resize(uses.size());
    }
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const auto& [set, count] = sorted[i];
      if (set == 0) fail("{} has work on no port", form);
      if (std::ranges::count(groups, set) == 0) groups.push_back(set);
      uses[i] = {static_cast<std::uint8_t>(std::ranges::find(groups, set) - groups.begin()), count};
    }
    return uses;
  }

  std::vector<std::string> names;
  std::vector<cost::PortSet> groups;
};

/// Timings have noise in their last digits, which would only keep equal forms from sharing a row.
float rounded_hold(float cycles) {
  const float step = cycles < 1.4F ? 1.0F / 12 : cycles < 4 ? 0.25F : cycles < 16 ? 0.5F : 1;
  return std::round(std::round(cycles / step) * step * 100) / 100;
}

std::string held_unit(const Sample& sample, const Core& core) {
  const Unit unit = unit_of(sample);
  // Before Golden Cove, Intel's one divider served both kinds of number.
  if (is_divider(unit))
    return unit == Unit::fp_divide && core.ports.fp_divide != core.ports.divide ? "FPDivider"
                                                                                : "Divider";
  // Other cores than Intel's large ones have a bus each way between the two kinds of register.
  if (core.parameters.one_complex_decoder > 0) return "Serial";
  return sample.leaves_vectors() ? "ToInteger" : sample.enters_vectors() ? "ToVector" : "Serial";
}

Works all_work(const Sample& sample, const Draft& draft, const Core& core) {
  Works works = draft.operation;
  works.insert(works.end(), draft.access.begin(), draft.access.end());
  if (draft.hold > 0) works.push_back({{held_unit(sample, core)}, rounded_hold(draft.hold)});
  return works;
}

std::map<cost::ExtraWork, Works> extra_work_of(const Core& core) {
  using enum cost::ExtraWork;
  const Ports& ports = core.ports;
  std::map<cost::ExtraWork, Works> works = {{integer_move, {{ports_in(ports.alu), 1}}},
                                            {vector_move, {{ports_in(ports.vector_alu), 1}}},
                                            {split_load, {{ports_in(ports.vector_load), 1}}}};
  if (core.parameters.stack_sync_slots > 0) works[stack_sync] = works[integer_move];
  if (!ports.indexed_store_address.empty())
    works[indexed_store] = {{ports_in(ports.indexed_store_address), 1},
                            {ports_in(ports.store_address), -1}};
  return works;
}

}  // namespace

cost::CpuModel core_model(const Core& core, const Samples& samples, const Drafts& drafts,
                          const x86::Features& features) {
  Numbering numbering(core.ports);
  std::map<x86::FormId, cost::FormCost> costs;
  for (std::size_t id = 0; id < samples.size(); ++id) {
    const x86::Form& form = x86::forms()[id];
    if (form.like != id && !x86::missing_feature(form.needs, features).empty()) continue;
    cost::FormCost cost = drafts[id].cost;
    cost.uses = numbering.uses_of(all_work(samples[id], drafts[id], core), form.name);
    if (form.like == id || cost != costs.at(form.like)) costs[id] = cost;
  }
  std::map<cost::ExtraWork, cost::PortUses> extra_work;
  for (const auto& [kind, works] : extra_work_of(core))
    extra_work[kind] = numbering.uses_of(works, "extra work");

  cost::CpuModel model(numbering.names, numbering.groups);
  model.identity = {std::string(core.name), std::string(cost::shipped_source)};
  core.describe(model);
  model.held_units = numbering.set_of({held_units.begin(), held_units.end()});
  for (const auto& [form, cost] : costs) model.assign(form, model.add_row(cost));
  for (const auto& [kind, uses] : extra_work) model.assign(kind, uses);
  return model;
}

}  // namespace cyclecast::tables
