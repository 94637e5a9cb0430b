#include "training/blocks/edits.h"

#include <bit>
#include <cmath>

namespace cyclecast::training {
namespace {

using cost::FormCost;
using Edits = std::vector<Edit>;
using Sample = const x86::Instruction&;

/// To a hundredth, which keeps model files short.
float tidy(float value, float least = 0) {
  return std::clamp(std::round(value * 100) / 100, least, 10'000.0F);
}

void set_latency(FormCost& cost, float latency) {
  if (cost.destination_latency >= 0)
    cost.destination_latency = tidy(cost.destination_latency + tidy(latency) - cost.latency);
  cost.latency = tidy(latency);
}

void scale_uses(FormCost& cost, float factor) {
  for (cost::PortUse& use : cost.uses) use.cycles = tidy(use.cycles * factor);
}

void add_use(FormCost& cost, std::uint8_t group, float cycles) {
  auto use = std::ranges::find(cost.uses, group, &cost::PortUse::group);
  if (use == cost.uses.end()) use = std::ranges::find(cost.uses, 0.0F, &cost::PortUse::cycles);
  if (use != cost.uses.end()) *use = {group, tidy(use->cycles + cycles)};
}

/// Takes the work off a group, and returns its cycles.
float remove_use(FormCost& cost, std::uint8_t group) {
  float cycles = 0;
  for (cost::PortUse& use : cost.uses)
    if (use.group == group) cycles += std::exchange(use.cycles, 0);
  return cycles;
}

void add_latency_edits(Sample sample, Edits& edits) {
  for (const float step : {-2.0F, -1.0F, -0.25F, 0.25F, 1.0F, 2.0F}) {
    edits.emplace_back([=](FormCost& cost, Sample) { set_latency(cost, cost.latency + step); });
    if (sample.has(x86::loads))
      edits.emplace_back(
          [=](FormCost& cost, Sample) { cost.load_latency = tidy(cost.load_latency + step, 1); });
    if (std::abs(step) < 1 || sample.operands.destination == x86::location::none) continue;
    edits.emplace_back([=](FormCost& cost, Sample) {
      if (cost.destination_latency >= 0)
        cost.destination_latency = tidy(cost.destination_latency + step);
    });
    edits.emplace_back([=](FormCost& cost, Sample) { cost.latency = tidy(cost.latency + step); });
    if (sample.operands.results[1] != x86::location::sink)
      edits.emplace_back([=](FormCost& cost, Sample) {
        cost.second_result_latency = tidy(cost.second_result_latency + step);
      });
  }
}

void add_renaming_edits(Sample sample, Edits& edits) {
  for (const float step : {-1.0F, -0.25F, 0.25F, 1.0F, 2.0F})
    edits.emplace_back(
        [=](FormCost& cost, Sample) { cost.micro_ops = tidy(cost.micro_ops + step, 1); });
  edits.emplace_back([](FormCost& cost, Sample form) {
    if (!form.has(x86::reads_destination))
      cost.destination_latency = cost.destination_latency < 0 ? cost.latency : cost::never;
  });
  // Only a form that could be an idiom is one, however well another would fit.
  for (const cost::Idiom idiom : {cost::Idiom::independent, cost::Idiom::zero})
    edits.emplace_back([=](FormCost& cost, Sample) {
      if (cost.idiom != cost::Idiom::none) cost.idiom = idiom;
    });
  if (!sample.has(x86::vector)) return;
  for (const cost::Domain domain :
       {cost::Domain::any, cost::Domain::integer, cost::Domain::floating})
    edits.emplace_back([=](FormCost& cost, Sample) { cost.domain = domain; });
}

void add_port_edits(const FormCost& typical, const cost::CpuModel& cpu, Edits& edits) {
  const std::vector<cost::PortSet>& sets = cpu.port_sets();
  for (const float factor : {0.0F, 0.5F, 2.0F})
    edits.emplace_back([=](FormCost& cost, Sample) { scale_uses(cost, factor); });
  for (const cost::PortUse& use : typical.uses) {
    if (use.cycles == 0) continue;
    const std::uint8_t from = use.group;
    const auto move = [&](std::size_t to, float factor) {
      edits.emplace_back(
          [=](FormCost& cost, Sample) { add_use(cost, to, factor * remove_use(cost, from)); });
    };
    for (const float factor : {0.0F, 0.5F, 0.75F, 0.93F, 1.07F, 1.33F, 2.0F}) move(from, factor);
    for (std::size_t to = 0; to < sets.size(); ++to)
      if (to != from && (sets[to] & sets[from]) != 0 && std::popcount(sets[to] ^ sets[from]) <= 3)
        move(to, 1);
  }
  for (std::size_t group = 0; group < sets.size(); ++group)
    if (std::popcount(sets[group]) <= 5)
      edits.emplace_back([=](FormCost& cost, Sample) { add_use(cost, group, 1); });
}

/// One jump reaches a cost that is far off, where no small step would change the largest bound.
void add_scaling_edits(float ratio, Edits& edits) {
  const auto slots = [=](FormCost& cost) { cost.micro_ops = tidy(cost.micro_ops * ratio, 1); };
  const auto latency = [=](FormCost& cost) { set_latency(cost, cost.latency * ratio); };
  edits.emplace_back([=](FormCost& cost, Sample) { slots(cost); });
  edits.emplace_back([=](FormCost& cost, Sample) { latency(cost); });
  edits.emplace_back([=](FormCost& cost, Sample) { scale_uses(cost, ratio); });
  edits.emplace_back([=](FormCost& cost, Sample) {
    slots(cost);
    scale_uses(cost, ratio);
  });
  edits.emplace_back([=](FormCost& cost, Sample) {
    slots(cost);
    latency(cost);
    scale_uses(cost, ratio);
  });
}

}  // namespace

std::vector<Edit> edits_for(const FormCost& cost, const x86::Instruction& sample,
                            const cost::CpuModel& cpu, std::span<const float> ratios) {
  Edits edits;
  add_renaming_edits(sample, edits);
  add_latency_edits(sample, edits);
  add_port_edits(cost, cpu, edits);
  for (const float ratio : ratios) add_scaling_edits(ratio, edits);
  return edits;
}

std::vector<float> values_near(float value, const cost::ParameterInfo& parameter) {
  std::vector<float> values = {value / 2, value * 2};
  if (parameter.kind != cost::ParameterInfo::power_of_two)
    values.insert(values.end(), {value - 1, value + 1});
  if (parameter.kind == cost::ParameterInfo::real)
    values.insert(values.end(), {value * 0.8F, value * 0.95F, value * 0.99F, value * 1.01F,
                                 value * 1.05F, value * 1.25F, value + 0.2F, value + 4});
  for (float& near : values)
    near = std::clamp(parameter.kind == cost::ParameterInfo::whole ? std::round(near) : tidy(near),
                      parameter.least, parameter.most);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  std::erase(values, value);
  return values;
}

}  // namespace cyclecast::training
