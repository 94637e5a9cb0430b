#include "report/html/charts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace cyclecast::report::html {
namespace {

/// Okabe and Ito's, which readers with any colour vision tell apart.
constexpr std::array colours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                "#d55e00", "#999999", "#f0e442", "#000000"};
constexpr int letter_width = 7;

}  // namespace

Markup svg(int width, int height, const Markup& shapes) {
  Markup drawing;
  drawing.add("<svg width={0} height={1} viewBox='0 0 {0} {1}'>\n", width, height);
  return drawing.append(shapes).add("</svg>\n");
}

Markup bar_chart(std::span<const BarGroup> groups, int decimals,
                 std::span<const std::string> series) {
  constexpr int bar_length = 220, bar_height = 14, gap = 5;
  constexpr std::size_t longest_label = 48;
  double largest = 1e-9;
  std::size_t left = 0;
  for (const BarGroup& group : groups) {
    left = std::max(left, letter_width * std::min(group.label.size(), longest_label) + 10);
    for (const double value : group.values) largest = std::fmax(largest, value);
  }
  Markup bars;
  int y = 0;
  const auto add_bar = [&](std::size_t colour, double length, const std::string& text) {
    bars.add("<rect x={} y={} width={:.1f} height={} fill='{}' /><text x={:.1f} y={}>{}</text>\n",
             left, y, length, bar_height - 2, colours[colour % colours.size()], left + length + 4,
             y + 10, text);
    y += bar_height;
  };
  for (std::size_t i = 0; i < series.size(); ++i) add_bar(i, bar_height, series[i]);
  y += series.empty() ? 0 : 2 * gap;
  for (const BarGroup& group : groups) {
    bars.add("<text x={} y={} text-anchor=end>{}</text>", left - 6, y + 10,
             group.label.substr(0, longest_label));
    for (std::size_t i = 0; i < group.values.size(); ++i) {
      const double value = group.values[i];
      add_bar(i, std::fmax(bar_length * value / largest, 0),
              std::isnan(value) ? "" : fmt::format("{:.{}f}", value, decimals));
    }
    y += gap;
  }
  return svg(left + bar_length + 70, y + 1, bars);
}

Markup scatter_chart(std::span<const float> measured, std::span<const float> predicted) {
  constexpr int side = 320, left = 52, top = 8, dot = 2;
  const auto [least, most] = std::ranges::minmax(measured);
  const int low = std::floor(std::log10(least));
  const int decades = std::max<int>(std::ceil(std::log10(most)) - low, 1);
  const auto place = [&](double cycles) {
    return static_cast<int>(side * std::clamp((std::log10(cycles) - low) / decades, 0.0, 1.0));
  };
  Markup chart;
  for (int decade = 0; decade <= decades; ++decade) {
    const int x = left + side * decade / decades, y = top + side - (x - left);
    const double cycles = std::pow(10, low + decade);
    chart.add(
        "<line x1={0} x2={0} y1={1} y2={2} /><text x={0} y={3} text-anchor=middle>{4:g}</text>", x,
        top, top + side, top + side + 15, cycles);
    chart.add(
        "<line y1={0} y2={0} x1={1} x2={2} /><text x={3} y={4} text-anchor=end>{5:g}</text>\n", y,
        left, left + side, left - 5, y + 4, cycles);
  }
  chart.add("<path d='M{} {}l{} {}' />", left, top + side, side, -side);
  chart.add("<text x={} y={} text-anchor=middle>measured cycles</text>", left + side / 2,
            top + side + 33);
  chart.add("<text transform='translate(11 {}) rotate(-90)' text-anchor=middle>predicted</text>\n",
            top + side / 2);
  std::map<std::pair<int, int>, int> counts;
  for (std::size_t i = 0; i < measured.size(); ++i)
    if (predicted[i] > 0) ++counts[{place(measured[i]) / dot, place(predicted[i]) / dot}];
  for (const auto& [cell, count] : counts)
    chart.add("<circle cx={} cy={} r=1.6 fill='{}' opacity={:.2f} />\n", left + dot * cell.first,
              top + side - dot * cell.second, colours[0], 1 - std::pow(0.7, count));
  return svg(left + side + 20, top + side + 40, chart);
}

}  // namespace cyclecast::report::html
