// The pages of `estimate` and `diff`.
#include <ranges>

#include "report/callers.h"
#include "report/html/explanation.h"
#include "report/html/flame_graph.h"
#include "report/html/listing.h"
#include "report/html/pages.h"
#include "report/phrases.h"
#include "report/words.h"

namespace cyclecast::report::html {
namespace {

using estimate::FunctionEstimate;

Markup costs_of(const FunctionEstimate& function) {
  constexpr std::size_t most_loops = 8;
  Markup section;
  if (!function.error.empty()) return section.add("<p>No estimate: {}</p>\n", function.error);
  if (!function.formulas.function.empty())
    section.add("<p><b>{} cycles</b></p>\n", function.formulas.function);
  section.add("<p><b>{} cycles per call</b>{}; {} without callees", cycles_cell(&function),
              guess_label(function), grouped(function.self_cycles(), 1));
  if (function.events)
    section.add(". With the kernel, those split into {}.</p>\n", split_text(function.own.sum));
  else
    section.add(", of which {} go to mispredicted branches</p>\n",
                grouped(function.own.sum.mispredictions, 1));
  const std::vector<estimate::LoopEstimate> loops = function.loops();
  for (const estimate::LoopEstimate& loop : loops | std::views::take(most_loops))
    if (const double share = percent_of(loop.cycles(), function.self_cycles()); share > 0.5)
      section.add("<p>{:.0f}% in the {}</p>\n", share, loop_summary(loop));
  for (const estimate::Advice& advice : advise(function))
    section.add("<p class=quiet>{}</p>\n", advice_text(advice));
  return section.notes(function.notes);
}

Table per_call_table(const Ranking& ranking) {
  Table table{"Cycles per call", {"with callees", "without", "function"}};
  for (const FunctionEstimate* function : ranking.functions)
    if (!function->code->is_counted())
      table.rows.push_back({{cycles_cell(function),
                             function->error.empty() ? grouped(function->self_cycles(), 1) : "-"},
                            function->name,
                            guess_label(*function),
                            {function}});
  return table;
}

/// Both versions may name one file, which then holds only the new version's text.
bool shares_source(const estimate::Change& change) {
  const auto file_of = [](const FunctionEstimate* function) -> const std::string& {
    return function->module->source_files[function->code->place().file];
  };
  return change.after && file_of(change.before) == file_of(change.after);
}

}  // namespace

std::vector<const FunctionEstimate*> functions_on_page(const Ranking& ranking) {
  // A function that does little itself still leads from its callers to its callees.
  constexpr double least_percent_with_callees = 2;
  std::vector<const FunctionEstimate*> shown;
  for (const FunctionEstimate* function : ranking.functions) {
    if (shown.size() == most_sections) break;
    const auto share = [&](double per_call) {
      return percent_of(function->code->calls * per_call, ranking.run->totals.cycles);
    };
    if (ranking.is_narrowed || !ranking.run || !function->code->is_counted() ||
        share(function->self_cycles()) >= least_percent ||
        share(function->cycles()) >= least_percent_with_callees)
      shown.push_back(function);
  }
  return shown;
}

void save_estimate(const Ranking& ranking, std::span<const FunctionSection> sections,
                   const std::string& path) {
  Anchors anchors;
  for (const FunctionSection& section : sections) anchors.add(section.function);
  Summary summary = summary_of(ranking);
  summary.add(per_call_table(ranking));
  Markup page = sentences_markup(summary);
  page.append(flame_graph(ranking.estimate, anchors)).append(tables_markup(summary, anchors));

  Sources sources;
  const std::vector<Neighbours> neighbours = neighbours_in(ranking.estimate);
  for (const auto& [function, hottest] : sections) {
    const auto& [callers, callees] = neighbours[ranking.estimate.index_of(*function)];
    page.add("<h2 id={}>{}</h2>\n", anchors.id_of({function}), name_and_object(*function))
        .append(costs_of(*function))
        .append(tables_markup(
            {.tables = {calls_table("Callers", callers), calls_table("Callees", callees)}},
            anchors))
        .append(listing(*function, &sources, anchors));
    if (hottest)
      page.add("<h3>The likeliest path of the loop at {}</h3>\n", hottest->loop.code().name)
          .append(explanation_figures(hottest->explanation));
  }
  page.save(path, "Where the cycles go", summary.basis);
}

void save_diff(const Diff& diff, const std::string& path) {
  Anchors anchors;
  std::vector<const estimate::Change*> shown;
  for (const estimate::Change& change : diff.changes) {
    if (shown.size() == most_sections || !is_listed(change, diff)) continue;
    shown.push_back(&change);
    anchors.add(&change.function());
  }
  const Summary summary = summary_of(diff);
  Markup page = sentences_markup(summary);
  for (const std::string& warning : diff.verdict.warnings)
    page.add("<p>Warning: {}.</p>\n", warning);
  page.append(tables_markup(summary, anchors));

  Sources sources;
  for (const estimate::Change* change : shown) {
    const FunctionEstimate& function = change->function();
    page.add("<h2 id={}>{}</h2>\n", anchors.id_of({&function}), name_and_object(function));
    if (const FunctionEstimate* old = change->before)
      page.add("<h3>Old</h3>\n")
          .append(costs_of(*old))
          .append(listing(*old, shares_source(*change) ? nullptr : &sources, {}));
    if (change->after)
      page.add("<h3>New</h3>\n").append(costs_of(function)).append(listing(function, &sources, {}));
  }
  page.save(path, "What changed", summary.basis);
}

void save_suite(const Suite& suite, const std::string& path) {
  const Summary overview = suite.overview();
  Markup page = sentences_markup(overview).append(tables_markup(overview));
  for (const Benchmark& benchmark : suite.benchmarks)
    if (!benchmark.is_new)
      page.add("<h2>{}</h2>\n", benchmark.name)
          .append(sentences_markup(benchmark.summary))
          .append(tables_markup(benchmark.summary));
  page.save(path, "What changed", overview.basis);
}

}  // namespace cyclecast::report::html
