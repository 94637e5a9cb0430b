// Where the cycles of a counted run go, as sentences and tables.
#include <fmt/format.h>

#include <ranges>

#include "report/estimates.h"
#include "report/phrases.h"
#include "report/words.h"

namespace cyclecast::report {
namespace {

using estimate::FunctionEstimate;

constexpr std::size_t most_functions = 20;
constexpr std::size_t most_rows = 10;

class RunTables {
 public:
  explicit RunTables(const Ranking& ranking)
      : ranking_(ranking), run_(*ranking.run), has_events_(ranking.estimate.has_events()) {}

  std::string headline() const {
    const estimate::Totals& totals = run_.totals;
    return fmt::format("The run takes {} cycles for {} instructions, {}.", grouped(totals.cycles),
                       grouped(totals.instructions),
                       has_events_
                           ? fmt::format("and the kernel {} more", grouped(totals.parts.kernel))
                           : "if every load hits L1");
  }

  Table split() const {
    Table table{"The run, with the kernel", {"share", "cycles", "part"}, {}, false};
    for (const Part& part : cycle_parts) {
      const double cycles = run_.totals.parts.*part.cycles;
      Row& row = table.rows.emplace_back(
          Row{{percent_text(percent_of(cycles, run_.totals.with_kernel())), grouped(cycles)},
              std::string(part.name)});
      for (const estimate::Advice& advice : run_.advice)
        if (advice.part == part.name) row.remark = table.footnote(advice_text(advice));
    }
    return table;
  }

  Table events() const {
    Table table{"Events", {"count", "per 1,000 instructions", "event"}, {}, false};
    for (const estimate::CountName& name : estimate::count_names) {
      const double count = run_.totals.counts.*name.count;
      table.rows.push_back(
          {{grouped(count), grouped(1000 * count / run_.totals.instructions, 3)}, name.label});
    }
    return table;
  }

  Table regions() const {
    Table table{"Regions, with their callees",
                with_split({"share", "cycles", "entries", "each"}, "region")};
    for (const auto& [name, entries, totals] : named_regions(ranking_.estimate.contexts))
      table.rows.push_back(
          {with_split({share(totals.cycles), grouped(totals.cycles), grouped(entries),
                       amount_text(totals.cycles / std::max(entries, 1.0))},
                      totals.parts),
           name});
    return table;
  }

  Table functions() const {
    Table table{"Functions, without their callees",
                with_split({"share", "cycles", "instructions", "calls"}, "function")};
    for (const FunctionEstimate* function : ranking_.functions) {
      const estimate::Totals own = estimate::totals_of(function);
      if (!ranking_.is_narrowed && (table.rows.size() == most_functions || is_tiny(own.cycles)))
        break;
      if (function->code->calls == 0) continue;
      table.rows.push_back({with_split({share(own.cycles), grouped(own.cycles),
                                        grouped(own.instructions), grouped(function->code->calls)},
                                       own.parts),
                            name_and_object(*function),
                            "",
                            {function}});
    }
    return table;
  }

  Table loops() const {
    Table table{"Loops, without their callees and inner loops",
                with_split({"share", "cycles", "iterations", "each"}, "loop")};
    for (const estimate::HotLoop& hot : run_.loops | std::views::take(most_rows)) {
      if (is_tiny(hot.cycles) && !table.rows.empty()) break;
      const estimate::LoopEstimate& loop = hot.loop;
      std::string remark =
          fmt::format(", bottleneck: {}", bottleneck_of(loop, loop.cost().own_bottleneck));
      for (const estimate::Advice& advice : advise(loop))
        remark += table.footnote(advice_text(advice));
      table.rows.push_back(
          {with_split({share(hot.cycles), grouped(hot.cycles), grouped(hot.iterations),
                       grouped(hot.cycles / hot.iterations, 2)},
                      hot.parts),
           fmt::format("{} in {}", loop.code().name, loop.function->name),
           remark,
           {loop.function, loop.code().header}});
    }
    return table;
  }

  Table lines() const {
    Table table{"Lines", {"share", "cycles", "line"}};
    for (const auto& [function, place, cycles] : run_.lines | std::views::take(most_rows)) {
      if (is_tiny(cycles) && !table.rows.empty()) break;
      table.rows.push_back(
          {{share(cycles), grouped(cycles)},
           fmt::format("{} in {}", function->module->name_of(place), function->name),
           "",
           {.function = function, .line = place}});
    }
    return table;
  }

  Table kernel() const {
    // Every program spends a little there, as it starts.
    constexpr double least_percent_in_kernel = 1;
    std::vector<std::pair<estimate::Totals, const FunctionEstimate*>> causes;
    for (const FunctionEstimate* function : ranking_.functions)
      if (const estimate::Totals own = estimate::totals_of(function);
          percent_of(own.parts.kernel, run_.totals.with_kernel()) >= least_percent_in_kernel)
        causes.emplace_back(own, function);
    std::ranges::stable_sort(causes, std::greater(),
                             [](const auto& cause) { return cause.first.parts.kernel; });
    Table table{"The kernel, by the function that enters it",
                {"cycles", "system calls", "page faults", "function"}};
    for (const auto& [own, function] : causes | std::views::take(most_rows))
      table.rows.push_back({{grouped(own.parts.kernel), grouped(own.counts.system_calls),
                             grouped(own.counts.page_faults)},
                            name_and_object(*function),
                            "",
                            {function}});
    return table;
  }

 private:
  using Cells = std::vector<std::string>;

  std::string share(double cycles) const {
    return percent_text(percent_of(cycles, run_.totals.cycles));
  }
  bool is_tiny(double cycles) const {
    return percent_of(cycles, run_.totals.cycles) < least_percent;
  }

  /// Without events, memory is not known and mispredictions are a guess, so there is no split.
  Cells with_split(Cells headings, const char* last) const {
    if (has_events_) headings.insert(headings.end(), {"core", "memory", "mispredictions"});
    headings.emplace_back(last);
    return headings;
  }
  Cells with_split(Cells numbers, const estimate::Cycles& cycles) const {
    if (has_events_)
      for (const double part : {cycles.core, cycles.memory, cycles.mispredictions})
        numbers.push_back(fmt::format("{:.0f}%", percent_of(part, cycles.total())));
    return numbers;
  }

  const Ranking& ranking_;
  const estimate::Run& run_;
  bool has_events_;
};

}  // namespace

Summary summary_of(const Ranking& ranking) {
  const estimate::Estimate& estimate = ranking.estimate;
  Summary summary{estimate_basis(estimate), estimate.notes};
  std::vector<std::string>& sentences = summary.sentences;
  if (!estimate.model.note().empty())
    sentences.insert(sentences.begin(), fmt::format("{}.", estimate.model.note()));
  if (const recording::Recording* run = estimate.run) {
    if (run->exit_status != 0)
      sentences.push_back(fmt::format("The program exited with status {}.", run->exit_status));
    for (const std::string& gap : run->gaps)
      sentences.push_back(fmt::format("The counts do not stand for the whole run: {}.", gap));
  }
  if (!ranking.run) return summary;

  const RunTables tables(ranking);
  sentences.push_back(tables.headline());
  if (ranking.measured) add_measured(ranking, summary);
  if (estimate.has_events()) {
    summary.add(tables.split());
    summary.add(tables.events());
    summary.add(tables.regions());
  }
  summary.add(tables.functions());
  summary.add(tables.loops());
  summary.add(tables.lines());
  summary.add(tables.kernel());
  return summary;
}

}  // namespace cyclecast::report
