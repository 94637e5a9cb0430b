// A probe that the simulator gets wrong suggests a few edits to its form. Say that a chain of two
// copies through the second source takes 16 cycles, and the model gives 6. Then either the latency
// or that source's delay is 5 too short, and the chain through the first source decides which. The
// edit that explains the form's probes best is made, until none helps.
//
// Some chains need other instructions to lead the result back, so those forms are read first. Only
// the sum of a round trip between two kinds of register can be timed, and the first of its two
// forms takes the whole correction.
#include "calibration/host/probes/form_costs.h"

#include "calibration/host/probes/form_edits.h"
#include "calibration/host/probes/port_layout.h"
#include "calibration/host/probes/reader.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using cost::FormCost;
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
  FormReader(CpuModel& cpu, const Clock& clock) : cpu_(cpu), reader_(cpu, clock), edits_(cpu) {}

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

  bool keeps_published_division(const FormCost& cost, const TimedProbes& probes,
                                std::span<const float> predicted) const {
    const bool divides = std::ranges::any_of(cost.uses, [&](const cost::PortUse& use) {
      return use.cycles > 0 && cpu_.name_of(cpu_.port_sets()[use.group]).ends_with("Divider");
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
        edits_.add(form, cost, probes[i].kind, probes[i].example.cycles / probes[i].copies,
                   predicted[i] / probes[i].copies, edits);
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

  CpuModel& cpu_;
  Reader reader_;
  FormEdits edits_;
};

}  // namespace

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
