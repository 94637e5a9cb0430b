// The pages of `estimate` and `diff`.
#include <ranges>

#include "report/html/explanation.h"
#include "report/html/listing.h"
#include "report/html/pages.h"
#include "report/run_tables.h"

namespace cyclecast::report::html {
namespace {

using estimate::FunctionEstimate;

Markup details(const FunctionEstimate& function, Sources& sources) {
  constexpr std::size_t most_loops = 8;
  Markup section;
  if (!function.error.empty()) return section.add("<p>No estimate: {}</p>\n", function.error);
  if (!function.formulas.function.empty())
    section.add("<p><b>{} cycles</b></p>\n", function.formulas.function);
  section.add(
      "<p><b>{:.1f} cycles per call</b>{}; {:.1f} without callees, of which {:.1f} go to "
      "mispredicted branches</p>\n",
      function.cycles(), guess_label(function), function.self_cycles(),
      function.own.sum.mispredictions);
  const std::vector<estimate::LoopEstimate> loops = function.loops();
  for (const estimate::LoopEstimate& loop : loops | std::views::take(most_loops))
    section.add("<p>{:.0f}% in the {}</p>\n", percent_of(loop.cycles(), function.self_cycles()),
                loop_summary(loop));
  return section.notes(function.notes).append(listing(function, sources));
}

void add_name_cell(const std::string& name, std::size_t row, bool has_section, Markup& page) {
  if (has_section)
    page.add("<td><a href=#f{}>{}</a>\n", row, name);
  else
    page.add("<td>{}\n", name);
}

/// With `links`, the last cell of each row leads to the section of the same number.
void add_table(const Table& table, bool links, Markup& page) {
  page.add("<h2>{}</h2>\n<table><tr>", table.title);
  for (const std::string& heading : table.headings) page.add("<th>{}", heading);
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    page.add("<tr>");
    for (const std::string& cell : table.rows[i] | std::views::take(table.headings.size() - 1))
      page.add("<td class=number>{}", cell);
    add_name_cell(table.rows[i].back(), i, links, page);
  }
  page.add("</table>\n");
}

Markup per_call_changes(const Diff& diff) {
  Markup table;
  table.add(
      "<h2>Cycles per call</h2>\n<table><tr><th>old cycles<th>new cycles<th>change<th>of cost"
      "<th>of frequency<th><th>function\n");
  for (std::size_t i = 0; i < diff.changes.size(); ++i) {
    const estimate::Change& change = diff.changes[i];
    table.add("<tr><td class=number>{}<td class=number>{}", cycles_cell(change.before),
              cycles_cell(change.after));
    const bool is_known = change.is_comparable() && !change.is_unknown;
    for (const double share : {change.total(), change.cost, change.frequency})
      table.add("<td class=number>{}", is_known ? fmt::format("{:+.1f}%", share) : "");
    table.add("<td>{}", status_of(change));
    add_name_cell(change.function().name, i,
                  i < most_sections && status_of(change) != std::string_view("unchanged"), table);
  }
  return table.add("</table>\n");
}

}  // namespace

void save_estimate(const Ranking& ranking, const std::string& path) {
  const Functions functions = ranking.functions;
  Markup page, sections;
  Sources sources;
  page.notes(ranking.estimate.notes);
  if (ranking.run) {
    page.add("<p>{}</p>\n", run_summary(ranking.run->totals));
    constexpr std::size_t most_ranked = 30;
    const std::vector<Table> tables = run_tables(functions, *ranking.run, most_ranked);
    for (const Table& table : tables) add_table(table, &table == tables.data(), page);
    page.add("<h2>Cycles per call</h2>\n");
  }
  page.add("<table><tr><th>cycles per call<th>without callees<th>function\n");
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const FunctionEstimate& function = *functions[i];
    page.add("<tr><td class=number>{}{}<td class=number>{}", cycles_cell(&function),
             guess_label(function),
             function.error.empty() ? fmt::format("{:.1f}", function.self_cycles()) : "-");
    add_name_cell(function.name, i, i < most_sections, page);
    if (i >= most_sections) continue;
    sections.add("<h2 id=f{}>{}</h2>\n", i, function.name).append(details(function, sources));
    if (const std::optional<estimate::ExplainedLoop>& hottest = ranking.hottest_loops[i])
      sections.add("<h3>The likeliest path of the loop at {}</h3>\n", hottest->loop.code().name)
          .append(explanation_figures(hottest->explanation));
  }
  page.add("</table>\n").append(sections);
  page.save(path, "Where the cycles go", estimate_basis(ranking.estimate));
}

void save_diff(const Diff& diff, const std::string& path) {
  Markup page;
  Sources sources;
  page.notes(diff_notes(diff));
  if (diff.verdict.run) {
    page.add("<p>{}</p>\n", run_change_summary(diff));
    const std::vector<Table> tables = run_change_tables(diff);
    for (const Table& table : tables) add_table(table, &table != tables.data(), page);
  }
  for (const estimate::Rise& rise : diff.verdict.rises)
    page.add("<p><b>The cost of {}.</b></p>\n", rise_summary(rise));
  for (const std::string& warning : diff.verdict.warnings)
    page.add("<p>Warning: {}.</p>\n", warning);
  page.append(per_call_changes(diff));
  for (std::size_t i = 0; i < std::min(diff.changes.size(), most_sections); ++i) {
    const estimate::Change& change = diff.changes[i];
    if (status_of(change) == std::string_view("unchanged")) continue;
    page.add("<h2 id=f{}>{}</h2>\n", i, change.function().name);
    if (change.before) page.add("<h3>Old</h3>\n").append(details(*change.before, sources));
    if (change.after) page.add("<h3>New</h3>\n").append(details(*change.after, sources));
  }
  page.save(path, "What changed", diff_basis(diff));
}

}  // namespace cyclecast::report::html
