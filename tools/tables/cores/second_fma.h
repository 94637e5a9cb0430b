// Intel's server chips have a second unit for 512-bit arithmetic, on port 5, which the measured
// desktop chips lack (Chen's review of Golden Cove quotes Intel on it).
#pragma once

#include <regex>

#include "tables/measured/measurement.h"
#include "tables/measured/units.h"

namespace cyclecast::tables {

inline void add_second_fma(const Sample& sample, Measurement& measurement) {
  const Unit unit = unit_of(sample);
  if (sample.widest_register() < 512 || !measurement.ports ||
      (unit != Unit::fp_add && unit != Unit::fp_multiply && unit != Unit::convert &&
       unit != Unit::vector_multiply))
    return;
  static const std::regex port_0_alone("p0\\b");
  const std::string ports = std::regex_replace(*measurement.ports, port_0_alone, "p05");
  if (ports == measurement.ports) return;
  measurement.ports = ports;
  measurement.throughput.reset();
  measurement.layer = Layer::inferred;
}

}  // namespace cyclecast::tables
