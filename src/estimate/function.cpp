#include "estimate/function.h"

namespace cyclecast::estimate {

double FunctionEstimate::instruction_count() const {
  double count = 0;
  for (BlockIndex block = 0; block < code->blocks.size(); ++block)
    count += frequencies.blocks[block] * code->blocks[block].instructions.size();
  return count;
}

Totals totals_of(const FunctionEstimate* function) {
  if (!function) return {};
  Totals totals{function->total_cycles(), function->code->calls * function->instruction_count()};
  totals.parts.add(function->own.sum, function->code->calls);
  if (function->events) totals.counts = EventCounts(function->events->sum);
  return totals;
}

double FunctionEstimate::count_of(const Call& call) const {
  const double runs = code->blocks[call.block].count;
  return frequencies.blocks[call.block] * (call.code->count < runs ? call.code->count / runs : 1);
}

std::vector<LoopEstimate> FunctionEstimate::loops() const {
  std::vector<LoopEstimate> all;
  all.reserve(own.loops.size());
  for (LoopIndex index = 0; index < own.loops.size(); ++index) all.push_back({this, index});
  std::ranges::stable_sort(all, std::greater(), &LoopEstimate::cycles);
  return all;
}

std::vector<LineCycles> FunctionEstimate::lines() const {
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> sums;
  for (BlockIndex block = 0; block < own.blocks.size(); ++block) {
    const std::vector<flow::PlacedInstruction>& instructions = code->blocks[block].instructions;
    for (const flow::PlacedInstruction& instruction : instructions)
      if (const flow::Place place = instruction.place; place.line != 0)
        sums[{place.file, place.line}] += own.blocks[block].total() / instructions.size();
  }
  std::vector<LineCycles> all;
  all.reserve(sums.size());
  for (const auto& [place, sum] : sums)
    all.push_back({{place.first, place.second}, std::min(sum, most_cycles)});
  std::ranges::stable_sort(all, std::greater(), &LineCycles::cycles);
  return all;
}

}  // namespace cyclecast::estimate
