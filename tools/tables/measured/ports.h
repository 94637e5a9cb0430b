// Puts a form's micro-ops on ports: those that were measured, or else those of its kind of unit, as
// many as its throughput shows that it can use.
#pragma once

#include "tables/core.h"
#include "tables/measured/draft.h"

namespace cyclecast::tables {

/// The ports in a list of Ports.
PortNames ports_in(std::string_view list);

/// The list of the ports that can do any simple work on the form's kind of register.
std::string_view general_list(const Sample& sample, const Ports& ports);

/// Every port that the core has.
PortNames all_ports(const Ports& ports);

/// The least cycles for each of many copies of this work.
float cycles_of(const Works& works);

/// The work of the form's loads and stores.
Works access_of(const Sample& sample, const Core& core);

/// Whether the operation is on just the ports that the measurement gives.
bool has_ports_of(const Measurement& measurement, const Sample& sample, const Core& core,
                  const Works& operation);

/// Makes the draft's operation, hold and micro-ops agree with the measurement.
void apply_ports(const Measurement& measurement, const Sample& sample, const Core& core,
                 Draft& draft);

/// Moves a draft's operation from the ports of another core to those of `core`.
void move_to_ports(const Ports& old_ports, const Sample& sample, const Core& core, Draft& draft);

/// The same from the ports of LLVM's table, which are kept if the core has the same names.
void move_from_llvm(const Sample& sample, const Core& core, Draft& draft);

}  // namespace cyclecast::tables
