#include "cost/model/cpu_model.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "x86/forms.h"

namespace cyclecast::cost {

namespace {

/// A set's work includes that of the sets inside it. So each set's factor is its own share of the
/// port, less the factors of the larger sets that count its work again.
CpuModel::WorkBlock even_shares_of(int port, std::span<const PortSet> sets) {
  std::vector<std::size_t> order(std::min(sets.size(), CpuModel::sets_in_block));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t set) { return sets[set]; });
  CpuModel::WorkBlock factors{};
  for (const std::size_t set : order) {
    float factor = sets[set] >> port & 1 ? 1.0F / std::popcount(sets[set]) : 0;
    for (const std::size_t other : order)
      if ((sets[set] & ~sets[other]) == 0) factor -= factors.sets[other];
    factors.sets[set] = factor;
  }
  return factors;
}

}  // namespace

CpuModel::CpuModel(std::vector<std::string> port_names, std::span<const PortSet> groups)
    : port_names_(std::move(port_names)),
      port_sets_(contended_sets(groups)),
      port_shares_((port_sets_.size() - 1) / sets_in_block + 1),
      rows_of_forms_(x86::forms().size(), no_row),
      work_(port_shares_.size()) {
  for (std::size_t set = 0; set < port_sets_.size(); ++set)
    port_shares_[set / sets_in_block].sets[set % sets_in_block] =
        1.0F / std::popcount(port_sets_[set]);
  for (int port = 0; port < std::ssize(port_names_); ++port)
    even_shares_.push_back(even_shares_of(port, port_sets_));
  // Room that is never touched costs nothing, and spares the copies of growing.
  costs_.reserve(rows_of_forms_.size());
  packed_rows_.reserve(rows_of_forms_.size());
  work_.front().reserve(rows_of_forms_.size());
  add_row({});
}

std::string CpuModel::name_of(PortSet ports) const {
  std::string name;
  for (; ports != 0; ports &= ports - 1)
    name += (name.empty() ? "" : "/") + port_names_[std::countr_zero(ports)];
  return name;
}

CpuModel::Row CpuModel::add_row(const FormCost& cost) {
  const Row row = costs_.size();
  costs_.emplace_back();
  packed_rows_.emplace_back();
  for (std::vector<WorkBlock>& block : work_) block.emplace_back();
  set_row(row, cost);
  return row;
}

void CpuModel::set_row(Row row, const FormCost& cost) noexcept {
  costs_[row] = cost;
  packed_rows_[row] = pack(cost, row);
  for (std::vector<WorkBlock>& block : work_) block[row] = {};
  for (const auto& [group, cycles] : cost.uses) {
    if (cycles == 0) continue;
    constexpr float steps = 256;
    const float rounded = std::round(cycles * steps) / steps;
    for (std::size_t set = 0; set < port_sets_.size(); ++set)
      work_[set / sets_in_block][row].sets[set % sets_in_block] +=
          (port_sets_[group] & ~port_sets_[set]) == 0 ? rounded : 0;
  }
}

CpuModel::Row CpuModel::plain_load_row() const noexcept {
  static const x86::FormId load = *x86::find_form("mov r64, m64");
  return row_of(load);
}

PortSet CpuModel::integer_ports() const noexcept {
  static const x86::FormId add = *x86::find_form("add r64, r64");
  return port_sets_[cost(row_of(add)).uses.front().group];
}

Units CpuModel::units() const noexcept {
  static const auto [store, vector_store, jump] =
      std::array{*x86::find_form("mov m64, r64"), *x86::find_form("movaps m128, xmm"),
                 *x86::find_form("jnz rel8")};
  const auto ports_of = [&](Row row) {
    PortSet ports = 0;
    for (const auto& [group, cycles] : cost(row).uses)
      if (cycles > 0) ports |= port_sets_[group] & ~held_units;
    return ports;
  };
  Units units = {.load = ports_of(plain_load_row()),
                 .integer = integer_ports() | ports_of(row_of(jump)),
                 .held = held_units};
  // A store's address goes to the ports that loads use too. Where it has ports of its own, they are
  // as many as those for its data, so either group will do.
  for (const auto& [group, cycles] : cost(row_of(store)).uses)
    if (const PortSet ports = port_sets_[group] & ~held_units;
        cycles > 0 && (units.store_address == 0 || (ports & units.load)))
      units.store_address = ports;
  const PortSet integer_store = ports_of(row_of(store));
  units.store_data = (integer_store | ports_of(row_of(vector_store))) & ~units.store_address;
  units.vector = ~(units.load | integer_store | units.integer | units.held);
  return units;
}

void CpuModel::assign(ExtraWork work, const PortUses& uses) {
  extra_rows_[static_cast<std::size_t>(work)] = add_row({.uses = uses});
}

void CpuModel::give_own_row(x86::FormId form) {
  const FormCost shared = cost(row_of(form));
  if (std::ranges::count(rows_of_forms_, row_of(form)) > 1) assign(form, add_row(shared));
}

void CpuModel::assume_load_latency(float cycles) noexcept {
  const float plain = cost(plain_load_row()).load_latency;
  for (std::size_t row = 0; row < costs_.size(); ++row) {
    FormCost slower = costs_[row];
    slower.load_latency = std::max(slower.load_latency + cycles - plain, 0.0F);
    set_row(row, slower);
  }
  parameters.load_latency = cycles;
  parameters.pointer_chase_saving = 0;
}

void CpuModel::mark_all_inferred() noexcept {
  for (FormCost& cost : costs_) {
    cost.layer = Layer::inferred;
    cost.has_measured_ports = false;
  }
  parameter_layers.clear();
}

void CpuModel::restrict_to(x86::Features features) {
  features_ = std::move(features);
  // Thousands of forms share a few dozen lists of needs.
  std::vector<std::pair<std::string_view, bool>> known;
  const std::span<const x86::Form> forms = x86::forms();
  for (std::size_t form = 0; form < forms.size(); ++form) {
    const std::string_view needs = forms[form].needs;
    auto found = std::ranges::find(known, needs, &decltype(known)::value_type::first);
    if (found == known.end())
      found = known.emplace(found, needs, x86::missing_feature(needs, features_).empty());
    if (!found->second) rows_of_forms_[form] = no_row;
    std::iter_swap(found, known.begin());  // The next form likely needs the same.
  }
}

}  // namespace cyclecast::cost
