#include <algorithm>

#include "support/error.h"
#include "tables/cores/families.h"

namespace cyclecast::tables {

Cores all_cores() {
  Cores cores;
  for (const auto add :
       {add_sandy_bridge, add_haswell, add_skylake, add_sunny_cove, add_golden_cove, add_lion_cove,
        add_atom, add_gracemont, add_zen, add_zen3, add_zen5, add_unmeasured})
    add(cores);
  return cores;
}

const Core& core_named(const Cores& cores, std::string_view name) {
  const auto found = std::ranges::find(cores, name, &Core::name);
  if (found == cores.end()) fail("there is no core '{}' in tools/tables/cores", name);
  return *found;
}

Core successor_of(const Core& core, std::string_view name, std::string_view title,
                  std::string_view measurements) {
  Core next = core;
  next.name = name;
  next.title = title;
  next.measurements = measurements;
  next.sibling = core.name;
  next.cpus = next.nearest_to = {};
  next.llvm_cpu = next.vector_chains = next.fitted_like = "";
  next.correct = nullptr;
  next.amend = nullptr;
  next.parameter_layers.clear();
  return next;
}

}  // namespace cyclecast::tables
