// Every form starts with its cost on the sibling core, or else in LLVM's table. Measurements then
// replace what they can. A form with none follows a measured relative: a masked form its unmasked
// one, a memory form its register form, and any other a form that cost the same on the sibling.
#include "tables/measured/core_costs.h"

#include <algorithm>
#include <bit>
#include <map>

#include "tables/measured/latencies.h"
#include "tables/measured/ports.h"
#include "tables/measured/relatives.h"
#include "tables/measured/rows.h"
#include "tables/measured/units.h"
#include "tables/renaming.h"

namespace cyclecast::tables {
namespace {

/// LLVM writes "p01" for Golden Cove's port 1, and "p23a" and "p23b" for Sandy Bridge's 2 and 3. It
/// also has Golden Cove's ports 10 and 11 the other way round.
std::string intel_name(std::string port) {
  if (port == "p10" || port == "p11") return port == "p10" ? "p11" : "p10";
  if (port.starts_with("p23") && port.size() == 4) return port.back() == 'a' ? "p2" : "p3";
  return port.starts_with("p0") && port.size() == 3 ? port.erase(1, 1) : port;
}

Draft draft_of(const cost::CpuModel& llvm, x86::FormId form) {
  Draft draft = {.cost = llvm.cost(llvm.row_of(form)), .is_from_llvm = true};
  for (const auto& [group, cycles] : std::exchange(draft.cost.uses, {})) {
    if (cycles == 0) continue;
    const cost::PortSet ports = llvm.port_sets()[group];
    Words names = split(llvm.name_of(ports), '/');
    std::ranges::transform(names, names.begin(), intel_name);
    if (ports & llvm.held_units)
      draft.hold = std::max(draft.hold, cycles);
    else
      draft.operation.push_back({{names.begin(), names.end()}, cycles});
  }
  return draft;
}

class Drafter {
 public:
  Drafter(const Core& core, const Samples& samples, const Sources& sources)
      : core_(core), samples_(samples), measurements_(sources.measurements) {
    for (std::size_t form = 0; form < samples.size(); ++form)
      inherited_.push_back(inherit(form, sources));
    drafts_ = inherited_;
  }

  Drafts run() {
    // Each pass needs the results of those before it.
    for_each(
        [](const Sample& s) { return !s.touches_memory() && !s.is_masked() && !constant_shift(s); },
        &Drafter::measure_register_form);
    for_each([](const Sample& s) { return !s.touches_memory() && constant_shift(s); },
             &Drafter::measure_register_form);
    for_each([](const Sample& s) { return !s.touches_memory() && !s.is_masked(); },
             &Drafter::follow_peer);
    for_each([](const Sample& s) { return !s.touches_memory() && s.is_masked(); },
             &Drafter::draft_masked_form);
    for_each([](const Sample& s) { return !s.touches_memory(); }, &Drafter::apply_renamer);
    for_each([](const Sample& s) { return s.touches_memory(); }, &Drafter::draft_memory_form);
    for_each([](const Sample&) { return true; }, &Drafter::finish);
    return drafts_;
  }

 private:
  /// Forms that agree in this are likely to agree on the next core too.
  using Kind = std::tuple<Unit, unsigned, float, float, float, Works, float>;

  void for_each(bool (*is_chosen)(const Sample&), void (Drafter::*step)(x86::FormId)) {
    for (std::size_t form = 0; form < samples_.size(); ++form)
      if (is_chosen(samples_[form])) (this->*step)(form);
  }

  Draft inherit(x86::FormId form, const Sources& sources) const {
    const Sample& sample = samples_[form];
    Draft draft = draft_of(sources.llvm, form);
    if (sources.sibling &&
        (!(*sources.sibling_drafts)[form].is_from_llvm || draft.cost.is_placeholder)) {
      draft = (*sources.sibling_drafts)[form];
      move_to_ports(sources.sibling->ports, sample, core_, draft);
    } else {
      move_from_llvm(sample, core_, draft);
    }
    draft.access = access_of(sample, core_);
    draft.cost.layer = Layer::inferred;
    draft.cost.idiom = cost::Idiom::none;
    if (!sample.has_old_value()) draft.cost.destination_latency = cost::never;
    return draft;
  }

  Kind kind_of(x86::FormId form) const {
    const Draft& draft = inherited_[form];
    return {unit_of(samples_[form]),
            std::max(samples_[form].widest_register(), 32U),
            draft.cost.micro_ops,
            draft.cost.latency,
            draft.cost.destination_latency,
            draft.operation,
            draft.hold};
  }

  void mark_known(x86::FormId form, Layer layer) {
    drafts_[form].cost.layer = layer;
    drafts_[form].cost.is_placeholder = drafts_[form].is_from_llvm = false;
  }

  void measure_register_form(x86::FormId form) {
    const std::optional<Measurement>& measurement = measurements_[form];
    if (!measurement) return;
    Draft& draft = drafts_[form];
    if (draft.cost.is_placeholder)
      draft.cost.latency = std::max(std::round(measurement->throughput.value_or(1)), 1.0F);
    apply_ports(*measurement, samples_[form], core_, draft);
    latencies_.of_register_form(*measurement, samples_[form], draft.cost);
    mark_known(form, measurement->layer);
    if (!inherited_[form].cost.is_placeholder && !samples_[form].is_masked())
      measured_[kind_of(form)].push_back(form);
  }

  /// InstLatx64 times one of cmov's conditions, for example, and the others follow that.
  void follow_peer(x86::FormId form) {
    if (const auto older = older_multiply_add(samples_[form]);
        older && measurements_[*older] && !measurements_[form]) {
      drafts_[form] = drafts_[*older];
      return mark_known(form, Layer::inferred);
    }
    const auto peers = measured_.find(kind_of(form));
    if (measurements_[form] || peers == measured_.end()) return;
    const auto shared_start = [](std::string_view a, std::string_view b) {
      return std::ranges::mismatch(a, b).in1 - a.begin();
    };
    const auto likeness = [&](x86::FormId peer) {
      return std::pair(shared_start(samples_[form].mnemonic(), samples_[peer].mnemonic()),
                       shared_start(samples_[form].name, samples_[peer].name));
    };
    const x86::FormId peer = std::ranges::max(peers->second, {}, likeness);
    if (likeness(peer).first < std::min<long>(3, samples_[form].mnemonic().size())) return;
    drafts_[form] = drafts_[peer];
    mark_known(form, Layer::inferred);
  }

  void draft_masked_form(x86::FormId form) {
    const std::optional<x86::FormId> unmasked = unmasked_form(samples_[form]);
    const bool has_range = measurements_[form] && measurements_[form]->latency;
    if (!has_range && unmasked && measurements_[*unmasked] &&
        !is_register_move(samples_[*unmasked])) {
      Draft& draft = drafts_[form];
      draft.operation = drafts_[*unmasked].operation;
      draft.hold = drafts_[*unmasked].hold;
      draft.cost.micro_ops = drafts_[*unmasked].cost.micro_ops;
      take_unmasked_latencies(drafts_[*unmasked].cost, samples_[form], draft.cost);
      mark_known(form, Layer::inferred);
    }
    measure_register_form(form);
  }

  /// A table shows how a move or an addition ran once, and the core's rules say when it runs so.
  void apply_renamer(x86::FormId form) {
    const Sample& sample = samples_[form];
    Draft& draft = drafts_[form];
    const bool is_addition = std::ranges::any_of(
        core_.renamer.additions, [&](auto start) { return sample.name.starts_with(start); });
    const bool extends = core_.renamer.eliminates_zero_extension &&
                         (sample.name == "movzx r32, r8" || sample.name == "movzx r64, r8");
    if (sample.name == "fxch st") {
      // Every core renames it (Fog), though LLVM's tables give most of Intel's 17 cycles.
      draft = {
          .cost = {.micro_ops = std::min(draft.cost.micro_ops, 2.0F), .destination_latency = 0}};
      return;
    }
    if (!is_addition && !extends && !is_register_move(sample)) return;
    const bool is_whole = core_.is_amd || sample.widest_register() <= core_.ports.vector_bits;
    if (extends ? core_.renamer.eliminates_gpr_moves
                : !is_addition && is_whole && is_eliminated(sample, core_)) {
      draft.operation.clear();
      draft.hold = draft.cost.latency = 0;
      if (!core_.is_amd) draft.cost.idiom = cost::Idiom::move;
    } else if (is_addition || draft.operation.empty() || draft.cost.latency == 0) {
      draft.operation = {{ports_in(general_list(sample, core_.ports)), 1}};
      draft.hold = 0;
      draft.cost.latency = 1;
      if (sample.has_old_value()) draft.cost.destination_latency = 1;
      if (is_addition) draft.cost.idiom = cost::Idiom::addition;
    }
  }

  void draft_memory_form(x86::FormId form) {
    const Sample& sample = samples_[form];
    Draft& draft = drafts_[form];
    // A return is timed with its call.
    const Measurement* measurement =
        measurements_[form] && !sample.is_like({"ret"}) ? &*measurements_[form] : nullptr;
    // A load unit can broadcast, or put its value in any lane, which on registers takes a shuffle.
    const bool load_does_part = sample.instruction.has(x86::loads) &&
                                sample.is_like({"mov", "ins", "pins", "broadcast", "pbroadcast"});
    std::optional<x86::FormId> plain = register_form(sample);
    if (plain && (drafts_[*plain].cost.is_placeholder || samples_[*plain].touches_memory() ||
                  samples_[*plain].enters_vectors() ||
                  samples_[*plain].leaves_vectors() != sample.leaves_vectors() ||
                  sample.name.starts_with("xchg") || load_does_part))
      plain.reset();
    if (only_accesses_memory(sample)) {
      draft.operation.clear();
      if (draft.is_from_llvm) draft.hold = 0;
    } else if (plain && (measurements_[*plain] || !drafts_[*plain].is_from_llvm) &&
               !drafts_[*plain].operation.empty()) {
      const float more =
          std::max(inherited_[form].cost.micro_ops - inherited_[*plain].cost.micro_ops, 0.0F);
      if (inherited_[form].operation == inherited_[*plain].operation || draft.is_from_llvm ||
          measurement) {
        draft.operation = drafts_[*plain].operation;
        draft.hold = drafts_[*plain].hold;
        draft.cost.micro_ops = drafts_[*plain].cost.micro_ops + more;
      }
      mark_known(form, Layer::inferred);
    }
    if (sample.is_like({"ret"})) {
      draft = {
          .cost = {}, .operation = {{ports_in(core_.ports.branch), 1}}, .access = draft.access};
    } else if (measurement) {
      if (draft.cost.is_placeholder) draft = {.cost = {.latency = 1}, .access = draft.access};
      apply_ports(*measurement, sample, core_, draft);
      mark_known(form, measurement->layer);
    }
    latencies_.of_memory_form(measurement, sample, plain ? &drafts_[*plain].cost : nullptr,
                              draft.cost);
  }

  void finish(x86::FormId form) {
    const Sample& sample = samples_[form];
    cost::FormCost& cost = drafts_[form].cost;
    if (cost.idiom == cost::Idiom::none) cost.idiom = idiom_of(sample, core_);
    if (sample.has_old_value() && cost.destination_latency < 0)
      cost.destination_latency = cost.latency;
    if (!sample.has_old_value())
      cost.destination_latency =
          sample.is_like(core_.renamer.false_dependences) ? cost.latency : cost::never;
    cost.second_result_latency = std::max(cost.second_result_latency, -cost.latency);
    Draft& draft = drafts_[form];
    if (draft.operation.empty() && cost.latency > 0 && sample.instruction.written != 0 &&
        !sample.touches_memory())
      draft.operation = {{ports_in(general_list(sample, core_.ports)), 1}};
    if (core_.amend) core_.amend(sample, draft);
    cost.has_measured_ports =
        measurements_[form] && has_ports_of(*measurements_[form], sample, core_, draft.operation);
    cost.domain = domain_of(sample, cost);
    if (core_.parameters.adder_bypass > 0 && unit_of(sample) == Unit::fp_add && cost.latency == 2)
      cost.domain = cost::Domain::adder;
  }

  const Core& core_;
  const Samples& samples_;
  const Measurements& measurements_;
  Drafts inherited_;
  Drafts drafts_;
  std::map<Kind, std::vector<x86::FormId>> measured_;
  Latencies latencies_{core_, measurements_, drafts_};
};

}  // namespace

Drafts draft_costs(const Core& core, const Samples& samples, const Sources& sources) {
  return Drafter(core, samples, sources).run();
}

}  // namespace cyclecast::tables
