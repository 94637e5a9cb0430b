#include "calibration/host/probes/reader.h"

namespace cyclecast::training {

void set_parameter(cost::CpuModel& cpu, float cost::Parameters::* member, float value,
                   Layer layer) {
  const cost::ParameterInfo& info =
      *std::ranges::find(cost::all_parameters(), member, &cost::ParameterInfo::member);
  cpu.parameters.*member = std::clamp(value, info.least, info.most);
  cpu.parameter_layers[std::string(info.name)] = layer;
}

void set_cost(cost::CpuModel& cpu, x86::FormId form, const cost::FormCost& cost) {
  if (cost == cpu.cost(cpu.row_of(form))) return;
  cpu.give_own_row(form);
  cpu.set_row(cpu.row_of(form), cost);
}

}  // namespace cyclecast::training
