#include "estimate/run.h"

#include <ranges>

namespace cyclecast::estimate {
namespace {

template <class Item>
void keep_hottest(std::vector<Item>& items, std::size_t most) {
  std::erase_if(items, [](const Item& item) { return item.cycles <= 0; });
  std::ranges::stable_sort(items, std::greater(), &Item::cycles);
  items.resize(std::min(items.size(), most));
}

}  // namespace

Totals totals_of(Functions functions) {
  Totals sum;
  for (const FunctionEstimate* function : functions) sum.add(totals_of(function));
  return sum;
}

HotLoop hot_loop(const LoopEstimate& loop) {
  const double calls = loop.function->code->calls;
  HotLoop hot{loop, calls * loop.cost().own.total(), calls * loop.iterations()};
  hot.parts.add(loop.cost().own, calls);
  if (loop.function->events) hot.counts = EventCounts(loop.function->events->loops[loop.index]);
  return hot;
}

Run summarize_run(Functions all, Functions chosen, std::size_t most) {
  Run run{totals_of(all), advise(all)};
  // An inlined line is in several functions. Each entry has its sum, and its largest part.
  std::map<std::pair<std::uint32_t, std::string_view>, std::pair<HotLine, double>> lines;
  for (const FunctionEstimate* function : chosen) {
    const double calls = function->code->calls;
    if (calls == 0 || !function->error.empty()) continue;
    for (const LoopEstimate& loop : function->loops()) run.loops.push_back(hot_loop(loop));
    for (const auto& [place, cycles] : function->lines()) {
      auto& [line, largest] = lines[{place.line, function->module->source_files[place.file]}];
      line.cycles += calls * cycles;
      if (calls * cycles > largest)
        std::tie(line.function, line.place, largest) = std::tuple(function, place, calls * cycles);
    }
  }
  for (const auto& entry : lines | std::views::values) run.lines.push_back(entry.first);
  keep_hottest(run.loops, most);
  keep_hottest(run.lines, most);
  return run;
}

}  // namespace cyclecast::estimate
