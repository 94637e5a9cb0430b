// What a CPU is: its ports, its parameters and a cost for each instruction form.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/model/contention.h"
#include "cost/model/cost_model.h"
#include "cost/model/form_cost.h"
#include "cost/model/lanes.h"
#include "cost/model/parameters.h"
#include "cost/model/port_sets.h"
#include "cost/model/step.h"
#include "x86/features.h"

namespace cyclecast::cost {

/// The ports of each kind of unit, as far as the costs of some plain forms show them.
struct Units {
  PortSet load, store_address, store_data, integer, vector, held;
};

/// The description of a core. cost/simulator defines `simulate`, and cost/bounds the fast answers.
class CpuModel final : public CostModel {
 public:
  using Row = CostRow;
  static constexpr Row no_row = 0;
  /// Work for each of some port sets, in whole vectors. One block holds all of a shipped core's.
  static constexpr std::size_t sets_in_block = 40;
  struct alignas(32) WorkBlock {
    std::array<float, sets_in_block> sets;
  };

  /// Creates a model with no instruction forms yet. Throws Failure if the port groups overlap in
  /// too many ways.
  CpuModel(std::vector<std::string> port_names, std::span<const PortSet> groups);

  std::unique_ptr<Workspace> new_workspace() const override;
  Result<Prediction> predict(const Query& query, Workspace& workspace) const noexcept override;
  Result<Prediction> simulate(const Query& query, Workspace& workspace) const noexcept override;
  /// A model with a stored network does not simulate: the network was fitted on top of the bounds,
  /// and covers what its older description lacks.
  bool simulates() const noexcept override { return !contention; }
  Result<float> search_cost(const Query& query, Workspace& workspace) const noexcept override;
  Layer layer_of(x86::FormId form) const noexcept override { return cost(row_of(form)).layer; }
  const CpuModel* hardware() const noexcept override { return this; }

  const std::vector<std::string>& port_names() const noexcept { return port_names_; }
  /// See contended_sets. A PortUse's group is an index into these.
  const std::vector<PortSet>& port_sets() const noexcept { return port_sets_; }
  /// Such as "p0/p1/p5".
  std::string name_of(PortSet ports) const;

  /// `no_row` if the CPU lacks the form.
  Row row_of(x86::FormId form) const noexcept { return rows_of_forms_[form]; }
  /// `no_row` if the CPU has no such work. Only the row's port uses mean anything.
  Row row_of(ExtraWork work) const noexcept { return extra_rows_[static_cast<std::size_t>(work)]; }
  const FormCost& cost(Row row) const noexcept { return costs_[row]; }
  /// The tables behind `row_of` and `cost`, for a loop that keeps them in registers.
  std::span<const Row> rows_of_forms() const noexcept { return rows_of_forms_; }
  std::span<const PackedRow> packed_rows() const noexcept { return packed_rows_; }
  /// For each port set, the cycles of the row's work that must go there. All 0 for `no_row`. They
  /// are rounded to binary fractions, so that a sum of them is exact and can be undone.
  const WorkBlock& work(Row row, std::size_t block = 0) const noexcept { return work_[block][row]; }
  /// For each port set, one over its number of ports.
  std::span<const WorkBlock> port_shares() const noexcept { return port_shares_; }
  /// The factors that turn the first block of work into a port's cycles, if each micro-op were
  /// shared evenly among the ports that can run it.
  const WorkBlock& even_shares(int port) const noexcept { return even_shares_[port]; }
  PortSet integer_ports() const noexcept;
  Units units() const noexcept;
  Row plain_load_row() const noexcept;

  Row add_row(const FormCost& cost);
  void set_row(Row row, const FormCost& cost) noexcept;
  void assign(x86::FormId form, Row row) noexcept { rows_of_forms_[form] = row; }
  void assign(ExtraWork work, const PortUses& uses);
  /// Gives the form its own row, so that its cost can change without affecting others.
  void give_own_row(x86::FormId form);
  /// Sets the latency of a plain load, and shifts that of every other load by the same amount.
  void assume_load_latency(float cycles) noexcept;
  /// For a model that is borrowed for another core.
  void mark_all_inferred() noexcept;
  /// Sets the CPU's features, and takes away the forms that need others.
  void restrict_to(x86::Features features);
  const x86::Features& features() const noexcept { return features_; }

  Parameters parameters;
  ParameterLayers parameter_layers;
  /// Pseudo-ports that represent a non-pipelined unit, such as a divider. No micro-op goes to them.
  PortSet held_units = 0;
  std::optional<Contention> contention;

 private:
  std::vector<std::string> port_names_;
  std::vector<PortSet> port_sets_;
  std::vector<WorkBlock> port_shares_;
  std::vector<WorkBlock> even_shares_;
  x86::Features features_;
  std::vector<Row> rows_of_forms_;
  std::array<Row, static_cast<std::size_t>(ExtraWork::count)> extra_rows_{};
  std::vector<FormCost> costs_;
  std::vector<PackedRow> packed_rows_;
  std::vector<std::vector<WorkBlock>> work_;
};

}  // namespace cyclecast::cost
