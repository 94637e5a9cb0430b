#include "calibration/host/probes/form_edits.h"

#include <bit>

#include "calibration/host/probes/port_layout.h"
#include "calibration/host/probes/reader.h"

namespace cyclecast::training {

using cost::CpuModel;
using cost::FormCost;
using cost::Idiom;
using timing::Probe;

FormEdits::FormEdits(CpuModel& cpu) : cpu_(cpu), memory_ports_(memory_ports(cpu)) {}

void FormEdits::add(const FormProbes& form, const FormCost& cost, Probe::Kind kind, float cycles,
                    float predicted, std::vector<FormCost>& edits) const {
  const float more = cycles - predicted;
  const auto with = [&](auto member, auto value) { edits.emplace_back(cost).*member = value; };
  switch (kind) {
    case Probe::throughput:
      add_throughput_edits(cost, cycles, predicted, edits);
      // The model may also have a chain between the copies, such as through the flags.
      if (more > 0) return;
      break;
    case Probe::same_sources:
      if (cost.idiom <= Idiom::zero)
        for (const Idiom idiom : {Idiom::none, Idiom::zero, Idiom::independent})
          with(&FormCost::idiom, idiom);
      return;
    case Probe::bypass:
      for (const auto domain :
           {cost::Domain::any, cost::Domain::integer, cost::Domain::floating, cost::Domain::adder})
        with(&FormCost::domain, domain);
      return;
    case Probe::destination:
      // A dependence that the instruction does not need is a false one.
      if (!form.sample.has(x86::reads_destination)) {
        with(&FormCost::destination_latency, cost::never);
        with(&FormCost::destination_latency, std::max(std::round(cycles), 1.0F));
      }
      break;
    case Probe::chain: add_renamer_edits(form, cost, cycles, edits);
  }
  const float whole = std::round(more);
  add_latency_edits(form, cost, whole, edits);
  // A latency can differ from port to port.
  if (const float half = std::round(2 * more) / 2; half != whole && cycles > 2)
    add_latency_edits(form, cost, half, edits);
  if (const float most = 1 - cost.latency; whole < most && most < 0)
    add_latency_edits(form, cost, most, edits);
}

/// Tries a move of a whole register both as eliminated and as executed.
void FormEdits::add_renamer_edits(const FormProbes& form, FormCost cost, float cycles,
                                  std::vector<FormCost>& edits) const {
  const bool is_vector = form.sample.has(x86::vector);
  const CpuModel::Row executed =
      cpu_.row_of(is_vector ? cost::ExtraWork::vector_move : cost::ExtraWork::integer_move);
  if (cost.idiom == Idiom::move && cycles > 0.9F) {
    cost.idiom = Idiom::none;
    cost.latency = std::round(cycles);
    cost.uses = cpu_.cost(executed).uses;
  } else if (cost.idiom == Idiom::none && cycles < 0.7F &&
             !form.sample.has(x86::loads | x86::stores | x86::reads_destination | x86::merges) &&
             x86::forms()[form.form].name.find("mov") != std::string_view::npos) {
    cost.idiom = Idiom::move;
    cost.latency = cost.second_result_latency = 0;
    cost.source_delays = {};
    cost.uses = {};
  }
  edits.push_back(cost);
}

void FormEdits::add_latency_edits(const FormProbes& form, const FormCost& cost, float more,
                                  std::vector<FormCost>& edits) {
  // The time from a plain store to a load is the core's, and that of a move is the renamer's.
  if (cost.idiom >= Idiom::move || (form.sample.has(x86::stores) && cost.latency == 0)) return;
  // Only the renamer can do something in no time.
  const float least = std::min(cost.latency, 1.0F);
  const auto add = [&](const auto& change) {
    FormCost next = cost;
    change(next);
    const float least_delay =
        std::min(std::ranges::min(next.source_delays), next.second_result_latency);
    if (next.latency >= least && next.latency + least_delay >= 0 && next.load_latency >= 0 &&
        (cost.destination_latency < 0 || next.destination_latency >= 0))
      edits.push_back(next);
  };
  const auto change_load = [&](FormCost& next) { next.load_latency += more; };
  const bool only_loads = form.sample.has(x86::loads) && cost.latency == 0;
  if (only_loads) add(change_load);
  add([&](FormCost& next) { next.latency += more, next.destination_latency += more; });
  add([&](FormCost& next) { next.latency += more; });
  add([&](FormCost& next) { next.destination_latency += more; });
  if (form.sample.has(x86::loads)) add(change_load);
  for (std::size_t i = 0; i < cost.source_delays.size(); ++i)
    if (form.sample.operands.sources[i] != x86::location::none ||
        form.sample.has(x86::may_keep_flags))
      add([&](FormCost& next) { next.source_delays[i] += more; });
  if (form.sample.operands.results[1] == x86::location::sink) return;
  add([&](FormCost& next) { next.second_result_latency += more; });
  add([&](FormCost& next) {
    next.latency += more, next.destination_latency += more, next.second_result_latency -= more;
  });
}

/// The blocker probes have already set the ports, so a throughput changes them only if it rules
/// them out. Time that the ports do not explain is attributed to a held unit.
void FormEdits::add_throughput_edits(const FormCost& cost, float cycles, float predicted,
                                     std::vector<FormCost>& edits) const {
  const auto is_held = [&](const cost::PortUse& use) {
    return use.cycles > 0 && (ports_of(use) & cpu_.held_units) != 0;
  };
  const float hold = cycles < 8 ? std::round(cycles * 20) / 20 : std::round(cycles);
  FormCost next = cost;
  auto* held = std::ranges::find_if(next.uses, is_held);
  // A rate of several in a cycle is the front end's or the renamer's, and no unit's. A slight delay
  // at such a rate comes from the cache or from throttling, and does not add up over forms.
  constexpr float shortest_hold = 0.45, slight = 1.3;
  const bool is_slower = cycles > predicted;
  if (is_slower && (cycles < shortest_hold || (cycles < 0.95F && cycles < slight * predicted) ||
                    cost.idiom == Idiom::move))
    return;
  if (is_slower && held == next.uses.end()) {
    held = std::ranges::min_element(next.uses, {}, &cost::PortUse::cycles);
    const auto& names = cpu_.port_names();
    held->group = group_of(cpu_, 1U << (std::ranges::find(names, serial_unit) - names.begin()));
  }
  if (held != next.uses.end()) {
    held->cycles = hold;
    edits.push_back(next);
  }
  if (is_slower) return;
  if (held != next.uses.end() && cpu_.name_of(ports_of(*held)) == serial_unit) {
    *held = {};
    edits.insert(edits.end() - 1, next);
    next = edits.back();
  }
  next.micro_ops =
      std::clamp(std::floor(1.1F * cycles * cpu_.parameters.rename_width), 1.0F, cost.micro_ops);
  edits.push_back(next);
  if (cost.has_measured_ports) return;
  for (cost::PortUse& use : next.uses)
    if (use.cycles > 0 && !is_held(use)) lighten(use, cycles);
  edits.push_back(next);
}

/// Makes the work fit into these cycles: there is less of it, or else it has more ports.
void FormEdits::lighten(cost::PortUse& use, float cycles) const {
  const cost::PortSet ports = ports_of(use);
  const auto room_in = [&](cost::PortSet set) { return 1.1F * cycles * std::popcount(set); };
  use.cycles = std::clamp(std::floor(room_in(ports)), std::min(use.cycles, 1.0F), use.cycles);
  if (use.cycles <= room_in(ports) || (ports & memory_ports_) != 0) return;
  cost::PortSet best = 0;
  for (const cost::PortSet set : cpu_.port_sets())
    if ((ports & ~set) == 0 && (set & (memory_ports_ | cpu_.held_units)) == 0 &&
        use.cycles <= room_in(set) && (best == 0 || std::popcount(set) < std::popcount(best)))
      best = set;
  if (best != 0) use.group = group_of(cpu_, best);
}

}  // namespace cyclecast::training
