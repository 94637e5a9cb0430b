// The changes to a form's cost that could explain a probe which the model gets wrong.
#pragma once

#include "calibration/host/probes/form_probes.h"

namespace cyclecast::training {

class FormEdits {
 public:
  /// An edit may add a group of ports to `cpu`.
  explicit FormEdits(cost::CpuModel& cpu);

  /// Appends the edited costs, the plainest first. `cycles` and `predicted` are those of one copy.
  void add(const FormProbes& form, const cost::FormCost& cost, timing::Probe::Kind kind,
           float cycles, float predicted, std::vector<cost::FormCost>& edits) const;

 private:
  void add_renamer_edits(const FormProbes& form, cost::FormCost cost, float cycles,
                         std::vector<cost::FormCost>& edits) const;
  static void add_latency_edits(const FormProbes& form, const cost::FormCost& cost, float more,
                                std::vector<cost::FormCost>& edits);
  void add_throughput_edits(const cost::FormCost& cost, float cycles, float predicted,
                            std::vector<cost::FormCost>& edits) const;
  void lighten(cost::PortUse& use, float cycles) const;
  cost::PortSet ports_of(const cost::PortUse& use) const { return cpu_.port_sets()[use.group]; }

  cost::CpuModel& cpu_;
  cost::PortSet memory_ports_;
};

}  // namespace cyclecast::training
