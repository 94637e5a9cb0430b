#include "report/html/listing.h"

#include <cmath>
#include <numeric>

#include "estimate/calls.h"
#include "program/flow/names.h"
#include "report/words.h"
#include "x86/zydis.h"

namespace cyclecast::report::html {
namespace {

using estimate::FunctionEstimate;

void start_row(const std::string& id, Markup& table) {
  id.empty() ? table.add("<tr") : table.add("<tr id={}", id);
}

void open_row(double cycles, double hottest, Markup& table, const std::string& id = "") {
  // The square root keeps lukewarm rows visible, and the hottest stays readable at half opacity.
  constexpr double opacity_per_root_percent = 0.05;
  start_row(id, table);
  table.add(" style='background:rgba(249,115,22,{:.2f})'>",
            opacity_per_root_percent * std::sqrt(percent_of(cycles, hottest)));
}

std::string share_cell(double cycles, const FunctionEstimate& function) {
  const double share = percent_of(cycles, function.own.sum.total());
  return share < 0.5 ? "" : fmt::format("{:.0f}%", share);
}

/// The lines that have code, with short gaps between them filled. The function's file is first.
Markup source_table(const FunctionEstimate& function, Sources& sources, const Anchors& anchors) {
  constexpr unsigned longest_gap = 6;
  std::vector<estimate::LineCycles> lines = function.lines();
  if (lines.empty()) return {};
  const double hottest = lines.front().cycles;
  const std::uint32_t own_file = function.code->place().file;
  std::ranges::sort(lines, {}, [&](const estimate::LineCycles& line) {
    return std::tuple(line.place.file != own_file, line.place.file, line.place.line);
  });
  Markup table;
  table.add("<div class=code><table>\n");
  flow::Place last;
  for (const auto& [place, cycles] : lines) {
    const std::string& file = function.module->source_files[place.file];
    const bool continues = place.file == last.file && place.line <= last.line + longest_gap;
    if (!continues) table.add("<tr><th colspan=3>{}\n", file_name(file));
    for (unsigned line = continues ? last.line + 1 : place.line; line <= place.line; ++line) {
      const double own = line == place.line ? cycles : 0;
      open_row(own, hottest, table,
               anchors.id_of({.function = &function, .line = {place.file, line}}));
      table.add("<td class=number>{}<td class='number quiet'>{}<td>{}</tr>\n",
                share_cell(own, function), line, sources.line(file, line));
    }
    last = place;
  }
  return table.add("</table></div>\n");
}

std::string branch_probabilities(const FunctionEstimate& function, std::size_t block) {
  constexpr std::size_t most_shown = 6;
  const std::vector<double>& edges = function.frequencies.edges[block];
  std::string text;
  for (std::size_t i = 0; edges.size() > 1 && i < std::min(edges.size(), most_shown); ++i)
    text += fmt::format("{} {:.0f}% to {:x}", i == 0 ? "; then" : ",",
                        percent_of(edges[i], std::reduce(edges.begin(), edges.end())),
                        function.code->blocks[function.code->graph.edges(block)[i].target].address);
  return edges.size() > most_shown ? text + ", ..." : text;
}

Markup assembly_table(const FunctionEstimate& function, const Anchors& anchors) {
  const auto cycles_of_each = [&](std::size_t block) {
    return function.own.blocks[block].total() /
           std::max<double>(function.code->blocks[block].instructions.size(), 1);
  };
  double hottest = 0;
  for (std::size_t i = 0; i < function.code->blocks.size(); ++i)
    hottest = std::max(hottest, cycles_of_each(i));
  Markup table;
  table.add("<div class=code><table>\n");
  for (std::size_t i = 0; i < function.code->blocks.size(); ++i) {
    const flow::Block& block = function.code->blocks[i];
    const double runs = function.frequencies.blocks[i];
    start_row(anchors.id_of({&function, i}), table);
    table.add("><th class=number>{}<th colspan=2>{:x}: runs {} times{}\n",
              share_cell(function.own.blocks[i].total(), function), block.address,
              runs < 1000 ? fmt::format("{:.4g}", runs) : grouped(runs),
              branch_probabilities(function, i));
    for (std::size_t j = 0; j < block.instructions.size(); ++j) {
      const std::uint64_t address = block.instructions[j].address;
      const unsigned line = block.instructions[j].place.line;
      std::string text =
          x86::disassemble(ByteView(block.code).subspan(address - block.address), address);
      // A recorded indirect call can have several callees.
      std::set<std::string> callees;
      for (const flow::Call& call : block.calls)
        if (call.instruction == j && !call.symbol.empty())
          callees.insert(flow::demangled(call.symbol));
      if (!callees.empty())
        text = text.substr(0, text.find(' ') + 1) + estimate::first_few(callees);
      open_row(cycles_of_each(i), hottest, table);
      table.add("<td><td class='number quiet'>{}<td>{}</tr>\n",
                line == 0 ? "" : std::to_string(line), text);
    }
  }
  return table.add("</table></div>\n");
}

}  // namespace

Markup listing(const FunctionEstimate& function, Sources* sources, const Anchors& anchors) {
  Markup both;
  if (!function.error.empty()) return both;
  both.add("<div class='side-by-side listing'>\n");
  if (sources) both.append(source_table(function, *sources, anchors));
  return both.append(assembly_table(function, anchors)).add("</div>\n");
}

}  // namespace cyclecast::report::html
