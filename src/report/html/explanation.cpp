#include "report/html/explanation.h"

#include <cyclecast/cyclecast.hpp>

#include <cmath>

#include "report/html/charts.h"
#include "report/words.h"

namespace cyclecast::report::html {
namespace {

using Instructions = std::span<const ExplainedInstruction>;

constexpr int row_height = 19, arcs_width = 110;
constexpr double code_letter_width = 7.3;

int middle_of_row(std::size_t row) { return row_height * (row + 1) + 9; }

/// An edge is on the chain if no other instruction of the chain lies between its ends.
bool is_on_chain(Instructions instructions, std::size_t from, std::size_t to) {
  if (!instructions[from].is_critical) return false;
  do from = (from + 1) % instructions.size();
  while (!instructions[from].is_critical);
  return from == to;
}

void add_arc(Instructions instructions, std::size_t from, std::size_t to, Markup& graph) {
  const int start = middle_of_row(from) + 3, end = middle_of_row(to) - 3;
  const bool is_carried = from >= to;
  const int reach = std::min(std::abs(end - start) / 2 + (is_carried ? 26 : 10), arcs_width + 25);
  graph.add("<path class='{}{}' d='M{} {}c{} 0 {} {} 0 {}m-5 -3l5 3l-5 3' />\n",
            is_on_chain(instructions, from, to) ? "critical" : "", is_carried ? " carried" : "",
            arcs_width, start, -reach, -reach, end - start, end - start);
}

/// Writes each row's source line where it differs from the last, and returns the widest's width.
int add_source_column(std::span<const QuotedLine> lines, int left, Markup& graph) {
  if (lines.empty()) return 0;
  constexpr std::size_t longest_text = 64;
  std::size_t place_letters = 0, letters = 0;
  for (const QuotedLine& line : lines) place_letters = std::max(place_letters, line.place.size());
  graph.add("<text x={} y=12>source</text>", left);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool repeats = i > 0 && lines[i].place == lines[i - 1].place;
    const std::string text = fmt::format("{:<{}}  {}", lines[i].place, place_letters,
                                         repeats ? "" : shortened(lines[i].text, longest_text));
    letters = std::max(letters, text.size());
    graph.add("<text x={} y={} class=source>{}<title>{}</title></text>\n", left,
              middle_of_row(i) + 4, text, lines[i].text);
  }
  return code_letter_width * letters;
}

/// A row for each instruction, and an arc for each dependence.
Markup dependency_graph(Instructions instructions, std::span<const QuotedLine> lines) {
  constexpr std::size_t most_rows = 200;
  const std::size_t rows = std::min(instructions.size(), most_rows);
  std::size_t letters = 12;
  for (std::size_t i = 0; i < rows; ++i) letters = std::max(letters, instructions[i].text.size());
  std::size_t port_letters = 8;
  for (std::size_t i = 0; i < rows; ++i)
    port_letters = std::max(port_letters, instructions[i].ports.size());
  const int numbers = arcs_width + code_letter_width * letters + 55;
  int width = std::ceil(numbers + 155 + code_letter_width * port_letters);

  Markup graph;
  width += add_source_column(lines.first(std::min(lines.size(), rows)), width, graph);
  const auto add_numbers = [&](int y, const std::string& micro_ops, const std::string& latency,
                               const char* layer, const std::string& ports) {
    graph.add(
        "<text x={1} y={0} text-anchor=end>{2}</text><text x={3} y={0} text-anchor=end>{4}"
        "</text><text x={5} y={0}>{6}</text><text x={7} y={0} class=instruction>{8}</text>\n",
        y, numbers, micro_ops, numbers + 55, latency, numbers + 70, layer, numbers + 140, ports);
  };
  add_numbers(12, "micro-ops", "latency", "cost", "ports");
  for (std::size_t i = 0; i < rows; ++i) {
    const ExplainedInstruction& instruction = instructions[i];
    graph.add("<text x={} y={} class='instruction{}'>{}<title>{}</title></text>", arcs_width + 6,
              middle_of_row(i) + 4, instruction.is_critical ? " critical" : "", instruction.text,
              fmt::format("{}", fmt::join(instruction.remarks, ", ")));
    add_numbers(middle_of_row(i) + 4, fmt::format("{:.3g}", instruction.micro_ops),
                fmt::format("{:.3g}", instruction.latency), to_string(instruction.layer),
                instruction.ports);
    for (const std::size_t from : instruction.waits_for)
      if (from < rows) add_arc(instructions, from, i, graph);
  }
  if (rows < instructions.size())
    graph.add("<text x={} y={}>and {} more</text>", arcs_width + 6, middle_of_row(rows) + 4,
              instructions.size() - rows);
  return svg(width, middle_of_row(rows) + 8, graph);
}

}  // namespace

Markup explanation_figures(const Explanation& explanation, std::span<const QuotedLine> lines) {
  std::vector<BarGroup> bounds, ports;
  std::string lost;
  for (const auto& [kind, cycles] : explanation.bounds)
    if (cycles > 0) bounds.push_back({to_string(kind), {cycles}});
  for (const auto& [cause, cycles] : explanation.losses)
    lost += fmt::format(" {:.2f} cycles are lost to {}.", cycles, cause);
  if (explanation.contention > 0) bounds.push_back({"lost on top", {explanation.contention}});
  ports.reserve(explanation.port_pressures.size());
  for (const auto& [names, cycles] : explanation.port_pressures) ports.push_back({names, {cycles}});

  Markup figures;
  figures
      .add("<p>{}</p>\n<div class=side-by-side><div class=wide><h3>Dependences</h3>\n",
           explanation.advice + lost)
      .append(dependency_graph(explanation.instructions, lines))
      .add(
          "<p class=quiet>The critical chain is in orange. A dashed edge comes from an earlier "
          "iteration.</p></div>\n<div><h3>Bounds, in cycles</h3>\n")
      .append(bar_chart(bounds, 2))
      .add("<h3>Port pressure, in cycles</h3>\n")
      .append(bar_chart(ports, 2));
  return figures.add("</div></div>\n").append(timeline_figure(explanation));
}

}  // namespace cyclecast::report::html
