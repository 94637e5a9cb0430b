#include "report/explanation_text.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "report/timeline_columns.h"

namespace cyclecast::report {
namespace {

std::string bounds_text(const Explanation& explanation) {
  std::string text = fmt::format("\n  {:<18}cycles\n", "bound");
  for (const auto& [kind, cycles] : explanation.bounds)
    text += fmt::format("  {:<18}{:6.2f}{}\n", to_string(kind), cycles,
                        kind == explanation.prediction.bottleneck ? "  <- bottleneck" : "");
  // A pace is not exact, and a tiny difference should not show as "-0.00".
  text += fmt::format("  {:<18}{:+6.2f}\n", "lost on top",
                      std::round(explanation.contention * 100) / 100 + 0.0F);
  for (const auto& [cause, cycles] : explanation.losses)
    text += fmt::format("  {:<18}{:6.2f}  to {}\n", "", cycles, cause);
  for (const auto& [name, value, layer] : explanation.parameters)
    text +=
        fmt::format("  The bottleneck assumes {} = {:g} ({}).\n", name, value, to_string(layer));
  if (!explanation.port_pressures.empty()) text += "\n  cycles  ports\n";
  for (const auto& [ports, cycles] : explanation.port_pressures)
    text += fmt::format("  {:6.2f}  {}\n", cycles, ports);
  return text;
}

std::size_t widest_instruction(const Explanation& explanation) {
  std::size_t width = std::string_view("instruction").size();
  for (const ExplainedInstruction& instruction : explanation.instructions)
    width = std::max(width, instruction.text.size());
  return width;
}

/// Optimized code goes to and fro between lines, so each is quoted once, below the instructions.
std::string quotes_text(std::span<const QuotedLine> lines, std::size_t place_width) {
  std::string text;
  std::set<std::string_view> quoted;
  for (const QuotedLine& line : lines)
    if (!line.text.empty() && quoted.insert(line.place).second)
      text += fmt::format("  {:<{}}{}\n", line.place, place_width, line.text);
  return text.empty() ? text : fmt::format("\n{}", text);
}

std::string instructions_text(const Explanation& explanation, std::span<const QuotedLine> lines) {
  constexpr std::string_view place_heading = "source  ";
  const std::size_t width = widest_instruction(explanation);
  std::size_t place_width = 0;
  for (const QuotedLine& line : lines)
    place_width = std::max({place_width, place_heading.size(), line.place.size() + 2});
  std::string text =
      fmt::format("\n  cost      micro-ops  latency    {:<{}}  {:<{}}ports\n", "instruction", width,
                  lines.empty() ? "" : place_heading, place_width);
  for (std::size_t i = 0; i < explanation.instructions.size(); ++i) {
    const ExplainedInstruction& instruction = explanation.instructions[i];
    text += fmt::format(
        "  {:<8}  {:9.4g}  {:7.4g}  {} {:<{}}  {:<{}}{}{}\n", to_string(instruction.layer),
        instruction.micro_ops, instruction.latency, instruction.is_critical ? '*' : ' ',
        instruction.text, width, i < lines.size() ? lines[i].place : "", place_width,
        instruction.ports.empty() ? "none" : instruction.ports,
        instruction.remarks.empty() ? ""
                                    : fmt::format("  ({})", fmt::join(instruction.remarks, ", ")));
  }
  text +=
      fmt::format("  * on the critical chain {}\n",
                  explanation.chain_is_carried ? "from one iteration to the next" : "of one pass");
  return text + quotes_text(lines, place_width);
}

std::string chart_of(const TimelineRow& row, const TimelineColumns& columns) {
  std::string chart(columns.count(), ' ');
  const auto fill = [&](std::uint64_t from, std::uint64_t to, char letter) {
    std::fill(&chart[columns.of(from)], &chart[columns.of(to)], letter);
  };
  fill(row.issued, row.started, '=');
  fill(row.started, row.finished, 'e');
  fill(row.finished, row.retired, '-');
  chart[columns.of(row.issued)] = 'I';
  chart[columns.of(row.retired)] = 'R';
  for (const std::size_t gap : columns.gaps()) chart[gap] = chart[gap] == ' ' ? ' ' : '~';
  return chart;
}

}  // namespace

std::string explanation_text(const Explanation& explanation, std::span<const QuotedLine> lines) {
  return fmt::format("{}{}\n  {}\n", bounds_text(explanation),
                     instructions_text(explanation, lines), explanation.advice);
}

std::string wait_text(const TimelineRow& row) {
  switch (row.wait) {
    case Wait::nothing: return "";
    case Wait::operand: return fmt::format("#{}", row.producer);
    case Wait::load: return "its load";
    case Wait::port: return "a port";
    default: return to_string(row.wait);
  }
}

std::string timeline_text(const Explanation& explanation) {
  if (!explanation.timeline) return "";
  constexpr std::size_t widest_chart = 160;
  const auto& [all_rows, pace, note] = *explanation.timeline;
  const std::span rows(all_rows.data(), std::min(all_rows.size(), most_charted_rows));
  const TimelineColumns columns(rows);
  const bool has_chart = columns.count() <= widest_chart;
  const std::size_t text_width = widest_instruction(explanation);
  std::size_t port_width = std::string_view("ports").size();
  std::size_t wait_width = std::string_view("waits for").size();
  for (const TimelineRow& row : rows) {
    port_width = std::max(port_width, row.ports.size());
    wait_width = std::max(wait_width, wait_text(row).size());
  }

  std::string text =
      fmt::format("\n  Timeline in steady state, at {:.2f} cycles per iteration\n", pace);
  const auto add_line = [&](auto iteration, auto index, std::string_view instruction, auto issued,
                            auto started, auto finished, auto retired, std::string_view ports,
                            std::string_view wait, std::string_view chart) {
    text += fmt::format("  {:>4} {:>3}  {:<{}}  {:>5} {:>5} {:>6} {:>6}  {:<{}}  {:<{}}  {}",
                        iteration, index, instruction, text_width, issued, started, finished,
                        retired, ports, port_width, wait, wait_width, chart);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  add_line("iter", "#", "instruction", "issue", "start", "finish", "retire", "ports", "waits for",
           "");
  for (const TimelineRow& row : rows)
    add_line(row.iteration, row.instruction, explanation.instructions[row.instruction].text,
             row.issued, row.started, row.finished, row.retired, row.ports, wait_text(row),
             has_chart ? chart_of(row, columns) : "");
  if (rows.size() < all_rows.size())
    text += fmt::format("  and {} more rows, which --json gives\n", all_rows.size() - rows.size());
  text += has_chart
              ? "  I issued, = waiting, e executing, - finished, R retired, ~ cycles left out\n"
              : "  The chart is too wide for text; --html draws it.\n";
  return note.empty() ? text : fmt::format("{}  {}\n", text, note);
}

}  // namespace cyclecast::report
