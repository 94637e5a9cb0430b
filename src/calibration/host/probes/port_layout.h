// Finds how many ports the core has for each kind of work, and which kinds share them.
#pragma once

#include "calibration/host/clock.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::training {

/// An instruction of one micro-op, with which a probe can keep a known set of ports busy. It reads
/// no register that a form's probe writes, and writes only edx, xmm0 or the flags.
struct Blocker {
  enum Kind { integer, vector, widest_vector };

  Bytes bytes;
  Kind kind;
  cost::PortSet ports;
  float cycles;  ///< Cycles per instruction, among many copies.
};

struct PortLayout {
  cost::CpuModel cpu;
  std::vector<Blocker> blockers;  ///< Each kind has one for each set of ports that was found.
};

/// Returns `start` with the ports that the probes found, and with each form's micro-ops moved to
/// the corresponding new ports. The model's rename width must already be correct.
PortLayout find_port_layout(const cost::CpuModel& start, Clock& clock);

/// The ports that plain loads and stores use.
cost::PortSet memory_ports(const cost::CpuModel& cpu);

/// The unit that an instruction holds if neither its ports nor a divider explain its throughput.
inline constexpr std::string_view serial_unit = "Serial";

/// Returns the index of the group that has just these ports, which must be one of the model's.
std::uint8_t group_of(const cost::CpuModel& cpu, cost::PortSet ports);

}  // namespace cyclecast::training
