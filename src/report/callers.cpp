#include "report/callers.h"

#include <ranges>

#include "report/phrases.h"
#include "report/words.h"

namespace cyclecast::report {

std::vector<Neighbours> neighbours_in(const estimate::Estimate& estimate) {
  std::map<std::pair<estimate::FunctionIndex, estimate::FunctionIndex>, Calls> sums;
  for (const estimate::Context& context : estimate.contexts) {
    if (!context.parent || context.is_region || !context.is_outermost) continue;
    Calls& sum = sums[{estimate.contexts[*context.parent].function, context.function}];
    sum.count += context.calls;
    sum.cycles += context.whole.cycles;
  }
  std::vector<Neighbours> all(estimate.functions.size());
  for (const auto& [pair, sum] : sums) {
    const auto [caller, callee] = pair;
    all[callee].callers.push_back({&estimate.functions[caller], sum.count, sum.cycles});
    all[caller].callees.push_back({&estimate.functions[callee], sum.count, sum.cycles});
  }
  for (Neighbours& one : all)
    for (std::vector<Calls>* calls : {&one.callers, &one.callees})
      std::ranges::stable_sort(*calls, std::greater(), &Calls::cycles);
  return all;
}

Table calls_table(const std::string& title, const std::vector<Calls>& calls) {
  constexpr std::size_t most_listed = 8;
  double all = 0;
  for (const Calls& one : calls) all += one.cycles;
  Table table{title, {"share", "cycles", "calls", "function"}};
  for (const auto& [other, count, cycles] : calls | std::views::take(most_listed))
    if (const double share = percent_of(cycles, all); share >= least_percent)
      table.rows.push_back({{percent_text(share), grouped(cycles), grouped(count)},
                            name_and_object(*other),
                            "",
                            {other}});
  return table;
}

}  // namespace cyclecast::report
