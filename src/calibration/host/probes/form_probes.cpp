// A probe that the simulator gets wrong suggests a few edits to its form. Say that a chain of two
// copies through the second source takes 16 cycles, and the model gives 6. Then either the latency
// or that source's delay is 5 too short, and the chain through the first source decides which. The
// edit that explains the form's probes best is made, until none helps.
//
// Some chains need other instructions to lead the result back, so those forms are read first. Only
// the sum of a round trip between two kinds of register can be timed, and the first of its two
// forms takes the whole correction.
#include "calibration/host/probes/form_probes.h"

#include <bit>

#include "calibration/host/probes/code.h"
#include "calibration/host/probes/port_layout.h"
#include "calibration/host/probes/reader.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using cost::FormCost;
using cost::Idiom;
using timing::Probe;

/// A probe is explained if the model is within this share of it, and these cycles.
constexpr float relative_tolerance = 0.05;
constexpr float absolute_tolerance = 0.03;
/// A probe that is not explained counts this much, on top of its error.
constexpr float price_of_miss = 0.1;
/// An edit must gain more than this, so that noise makes none.
constexpr float least_gain = 0.08;
/// Probes divide zeros, for which a divider may take this share of its time for other numbers.
constexpr float quickest_division = 0.6;

/// Beside this many throughput probes, a loop's own jump hardly counts.
constexpr int probes_in_loop = 6;

struct TimedProbe {
  Example example;
  Probe::Kind kind;
  float copies;
};
using TimedProbes = std::vector<TimedProbe>;

bool is_near(float predicted, float measured) {
  return std::abs(predicted - measured) <= relative_tolerance * measured + absolute_tolerance;
}

/// The simulator runs until the reorder buffer is full, which no form's probe needs. A smaller one
/// gives the same cycles in a third of the time.
CpuModel with_small_window(CpuModel cpu) {
  constexpr float enough = 160;
  cpu.parameters.window = std::min(cpu.parameters.window, enough);
  return cpu;
}

TimedProbes timed_probes(const FormProbes& form, Reader& reader) {
  TimedProbes timed;
  for (const Probe& probe : form.probes)
    if (std::optional<Example> example = reader.timed(probe.bytes))
      timed.push_back({std::move(*example), probe.kind, static_cast<float>(probe.copies)});
  if (std::optional<Example> loop = reader.timed(form.throughput_loop)) {
    const TimedProbe probe = {std::move(*loop), Probe::throughput,
                              static_cast<float>(form.probes[0].copies * probes_in_loop)};
    // Whatever else limits either of the two can only make it slower.
    if (timed.empty() || timed[0].kind != Probe::throughput)
      timed.insert(timed.begin(), probe);
    else if (probe.example.cycles < probes_in_loop * timed[0].example.cycles)
      timed[0] = probe;
  }
  return timed;
}

class FormReader {
 public:
  FormReader(CpuModel& cpu, const Clock& clock)
      : cpu_(cpu), reader_(cpu, clock), memory_ports_(memory_ports(cpu)) {}

  void read(const FormProbes& form) {
    const TimedProbes probes = timed_probes(form, reader_);
    if (probes.empty() || !form.is_readable) return;
    const FormCost first = cpu_.cost(cpu_.row_of(form.form));
    FormCost cost = first;
    std::vector<float> predicted = simulate(probes);
    if (loss_of(probes, predicted) > 0) {
      if (keeps_published_division(first, probes, predicted)) return;
      cpu_.give_own_row(form.form);
      while (improve(form, probes, cost, predicted)) continue;
      cpu_.set_row(cpu_.row_of(form.form), cost);
    }
    const bool is_explained = loss_of(probes, predicted) == 0;
    const bool has_enough =
        probes[0].kind == Probe::throughput && (probes.size() > 1 || form.probes.size() == 1);
    if (is_explained && has_enough)
      cost.layer = Layer::measured;
    else if (cost != first)
      cost.layer = Layer::inferred;
    cost.is_placeholder &= cost == first;
    set_cost(cpu_, form.form, cost);
  }

 private:
  std::vector<float> simulate(const TimedProbes& probes) const {
    std::vector<float> cycles;
    for (const TimedProbe& probe : probes) cycles.push_back(reader_.simulate(probe.example));
    return cycles;
  }

  static float loss_of(const TimedProbe& probe, float predicted) {
    if (is_near(predicted, probe.example.cycles)) return 0;
    // A bypass delay is a mean over ports, so a probe of it can be off by half a cycle.
    if (probe.kind == Probe::bypass && std::abs(predicted - probe.example.cycles) < 0.6F) return 0;
    return price_of_miss + std::abs(std::log(predicted / probe.example.cycles));
  }

  static float loss_of(const TimedProbes& probes, std::span<const float> predicted) {
    float loss = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) loss += loss_of(probes[i], predicted[i]);
    return loss;
  }

  cost::PortSet ports_of(const cost::PortUse& use) const { return cpu_.port_sets()[use.group]; }

  bool keeps_published_division(const FormCost& cost, const TimedProbes& probes,
                                std::span<const float> predicted) const {
    const bool divides = std::ranges::any_of(cost.uses, [&](const cost::PortUse& use) {
      return use.cycles > 0 && cpu_.name_of(ports_of(use)).ends_with("Divider");
    });
    const float ratio = probes[0].example.cycles / predicted[0];
    return divides && cost.layer == Layer::measured && ratio > quickest_division && ratio < 0.9F;
  }

  /// Makes the best edit, if one helps.
  bool improve(const FormProbes& form, const TimedProbes& probes, FormCost& cost,
               std::vector<float>& predicted) {
    std::vector<FormCost> edits;
    for (std::size_t i = 0; i < probes.size(); ++i)
      if (loss_of(probes[i], predicted[i]) > 0)
        add_edits(form, cost, probes[i], predicted[i], edits);
    const FormCost before = cost;
    float least = loss_of(probes, predicted) - least_gain;
    for (auto edit = edits.begin(); edit != edits.end() && least > 0; ++edit) {
      if (*edit == before || std::find(edits.begin(), edit, *edit) != edit) continue;
      cpu_.set_row(cpu_.row_of(form.form), *edit);
      std::vector<float> trial;
      float loss = 0;
      for (auto probe = probes.begin(); probe != probes.end() && loss < least; ++probe)
        loss += loss_of(*probe, trial.emplace_back(reader_.simulate(probe->example)));
      if (loss >= least) continue;
      // The plainest edits come first, and a later one must be clearly better.
      least = loss - least_gain / 4;
      cost = *edit;
      predicted = std::move(trial);
    }
    return cost != before;
  }

  void add_edits(const FormProbes& form, const FormCost& cost, const TimedProbe& probe,
                 float predicted, std::vector<FormCost>& edits) const {
    const float cycles = probe.example.cycles / probe.copies;
    const float more = cycles - predicted / probe.copies;
    const auto with = [&](auto member, auto value) { edits.emplace_back(cost).*member = value; };
    switch (probe.kind) {
      case Probe::throughput:
        add_throughput_edits(cost, cycles, more > 0, edits);
        // The model may also have a chain between the copies, such as through the flags.
        if (more > 0) return;
        break;
      case Probe::same_sources:
        if (cost.idiom <= Idiom::zero)
          for (const Idiom idiom : {Idiom::none, Idiom::zero, Idiom::independent})
            with(&FormCost::idiom, idiom);
        return;
      case Probe::bypass:
        for (const auto domain : {cost::Domain::any, cost::Domain::integer, cost::Domain::floating,
                                  cost::Domain::adder})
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
  void add_renamer_edits(const FormProbes& form, FormCost cost, float cycles,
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
      cost.latency = 0;
      cost.uses = {};
    }
    edits.push_back(cost);
  }

  static void add_latency_edits(const FormProbes& form, const FormCost& cost, float more,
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
  void add_throughput_edits(const FormCost& cost, float cycles, bool is_slower,
                            std::vector<FormCost>& edits) const {
    const auto is_held = [&](const cost::PortUse& use) {
      return use.cycles > 0 && (ports_of(use) & cpu_.held_units) != 0;
    };
    const float hold = cycles < 8 ? std::round(cycles * 20) / 20 : std::round(cycles);
    FormCost next = cost;
    auto* held = std::ranges::find_if(next.uses, is_held);
    // A rate of several in a cycle is the front end's or the renamer's, and no unit's.
    constexpr float shortest_hold = 0.45;
    if (is_slower && (cycles < shortest_hold || cost.idiom == Idiom::move)) return;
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
  void lighten(cost::PortUse& use, float cycles) const {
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

  CpuModel& cpu_;
  Reader reader_;
  cost::PortSet memory_ports_;
};

/// x87 code overflows its stack or meets denormals in a probe. A masked move whose mask is empty
/// takes an assist, and a store that bypasses the cache waits for memory.
bool is_readable(const timing::Pattern& pattern) {
  const std::string_view name = x86::forms()[pattern.form].name;
  return pattern.decoded.info.meta.isa_ext != ZYDIS_ISA_EXT_X87 && !name.starts_with("fisttp") &&
         name.find("maskmov") == name.npos &&
         (name.find("movnt") == name.npos || name.find("movntdqa") != name.npos);
}

}  // namespace

std::vector<FormProbes> form_probes(const x86::Features& features) {
  std::vector<FormProbes> all;
  x86::Decoder decoder;
  for (const timing::Pattern& pattern : timing::timeable_forms(features)) {
    FormProbes& form = all.emplace_back(pattern.form, std::make_shared<timing::Pattern>(pattern));
    x86::decode_plainly(from_hex(x86::forms()[pattern.form].sample), form.sample);
    form.probes = timing::probes_for(pattern);
    // The encoder refuses some registers for some forms, or takes a shorter form for them.
    std::erase_if(form.probes, [&](const Probe& probe) {
      const auto block = decoder.decode(probe.bytes);
      return !block ||
             std::ranges::count(*block, form.form, &x86::Instruction::form) < probe.copies;
    });
    form.is_readable = is_readable(pattern);
    if (form.probes.empty() || form.probes[0].kind != Probe::throughput)
      all.pop_back();
    else if (!form.sample.has(x86::hidden_address | x86::pushes | x86::pops | x86::may_keep_flags))
      form.throughput_loop = as_loop(repeated(form.probes[0].bytes, probes_in_loop));
  }
  return all;
}

std::vector<Bytes> blocks_of(std::span<const FormProbes> forms) {
  std::vector<Bytes> blocks;
  for (const FormProbes& form : forms)
    for (const Probe& probe : form.probes)
      if (form.is_readable) blocks.push_back(probe.bytes);
  return blocks;
}

std::optional<float> throughput_of(const FormProbes& form, const Clock& clock) {
  const Probe& probe = form.probes.front();
  const float cycles =
      std::min(clock.cycles(probe.bytes).value_or(INFINITY),
               clock.cycles(form.throughput_loop).value_or(INFINITY) / probes_in_loop);
  return std::isinf(cycles) ? std::nullopt : std::optional(cycles / probe.copies);
}

std::vector<Bytes> surprising_probes(const CpuModel& cpu, std::span<const FormProbes> forms,
                                     const Clock& clock) {
  const CpuModel quick = with_small_window(cpu);
  Reader reader(quick, clock);
  std::vector<Bytes> surprising;
  for (const FormProbes& form : forms)
    for (const TimedProbe& probe : timed_probes(form, reader)) {
      // Noise seldom gives a whole number of cycles for each copy.
      const float each = probe.example.cycles / probe.copies;
      const bool is_whole = each > 0.9F && each < 20 && std::abs(each - std::round(each)) < 0.03F;
      if (!is_whole && probe.kind != Probe::bypass &&
          !is_near(reader.simulate(probe.example), probe.example.cycles))
        surprising.push_back(probe.kind == Probe::throughput && !form.throughput_loop.empty()
                                 ? form.throughput_loop
                                 : probe.example.bytes);
    }
  return surprising;
}

void read_forms(CpuModel& cpu, std::span<const FormProbes> forms, const Clock& clock) {
  std::map<x86::FormId, int> helped;
  x86::Decoder decoder;
  for (const FormProbes& form : forms)
    for (const Probe& probe : form.probes)
      if (const auto block = decoder.decode(probe.bytes))
        for (const x86::Instruction& instruction : *block)
          helped[instruction.form] += instruction.form != form.form;
  std::vector<const FormProbes*> helpers;
  for (const FormProbes& form : forms)
    if (helped[form.form] > 0) helpers.push_back(&form);
  // Helper instructions depend on each other. Those that need no helper to close a chain come
  // first.
  std::ranges::stable_sort(helpers, {}, [&](const FormProbes* form) {
    return std::pair(!form->sample.has(x86::reads_destination), -helped[form->form]);
  });

  const cost::Parameters parameters = cpu.parameters;
  cpu = with_small_window(std::move(cpu));
  FormReader reader(cpu, clock);
  for (const FormProbes* form : helpers) {
    FormProbes own = *form;
    std::erase_if(own.probes, [](const Probe& probe) { return probe.kind == Probe::bypass; });
    reader.read(own);
  }
  for (const FormProbes& form : forms) reader.read(form);
  cpu.parameters = parameters;
}

ProbeAgreement agreement(const CpuModel& cpu, std::span<const FormProbes> forms,
                         const Clock& clock) {
  const CpuModel quick = with_small_window(cpu);
  Reader reader(quick, clock);
  ProbeAgreement result;
  for (const FormProbes& form : forms)
    for (const TimedProbe& probe : form.is_readable ? timed_probes(form, reader) : TimedProbes()) {
      ++result.probes;
      result.close += reader.error(probe.example) <= 0.1F;
    }
  return result;
}

}  // namespace cyclecast::training
