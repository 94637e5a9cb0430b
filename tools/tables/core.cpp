#include "tables/core.h"

#include <algorithm>

namespace cyclecast::tables {

void Core::set(const Source& source, std::initializer_list<std::pair<float P::*, float>> values) {
  for (const auto& [member, value] : values) {
    parameters.*member = value;
    const auto info =
        std::ranges::find(cost::all_parameters(), member, &cost::ParameterInfo::member);
    parameter_layers[std::string(info->name)] = source.layer;
  }
}

void Core::set_forwarding(const Source& source, float integer, float vector, float failed) {
  set(source, {{&P::integer_forwarding, integer},
               {&P::stack_forwarding, integer},
               {&P::loop_forwarding, integer},
               {&P::unrolled_forwarding, integer},
               {&P::vector_forwarding, vector},
               {&P::failed_forwarding, failed}});
}

void Core::describe(cost::CpuModel& model) const {
  model.parameters = parameters;
  model.parameter_layers = parameter_layers;
  const std::vector<std::string>& names = model.port_names();
  if (const auto port = std::ranges::find(names, ports.closed_by_512); port != names.end())
    model.parameters.port_closed_by_512 = static_cast<float>(port - names.begin());
}

}  // namespace cyclecast::tables
