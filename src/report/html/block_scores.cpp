#include "report/html/charts.h"
#include "report/html/pages.h"

namespace cyclecast::report::html {

void save_block_scores(std::span<const training::Contender> contenders,
                       std::span<const training::Example> examples,
                       std::span<const std::size_t> spreads, const std::string& path) {
  Markup page;
  page.add("<table><tr><th>model<th>mean error<th>median<th>RMS<th>tau<th>ns per block\n");
  for (const auto& [name, predicted, nanoseconds, scores] : contenders)
    page.add(
        "<tr><td>{}<td class=number>{:.1f}%<td class=number>{:.1f}%<td class=number>{:.2f}"
        "<td class=number>{:.3f}<td class=number>{:.0f}\n",
        name, 100 * scores.mean_error, 100 * scores.median_error, scores.rms, scores.tau,
        nanoseconds);

  std::vector<float> measured(examples.size());
  std::ranges::transform(examples, measured.begin(), &training::Example::cycles);
  page.add("</table>\n<h2>Predicted against measured</h2>\n<div class=side-by-side>\n");
  for (const training::Contender& contender : contenders)
    page.add("<div><h3>{}</h3>\n", contender.name)
        .append(scatter_chart(measured, contender.predicted))
        .add("</div>\n");
  page.add("</div>\n");

  std::vector<BarGroup> bars;
  bars.reserve(spreads.size());
  for (std::size_t tenth = 0; tenth < spreads.size(); ++tenth)
    bars.push_back({fmt::format("{:.1f}{}", tenth / 10.0, tenth + 1 < spreads.size() ? "" : "+"),
                    {static_cast<double>(spreads[tenth])}});
  if (!bars.empty())
    page.add(
            "<h2>Variance</h2>\n<p class=quiet>Instruction forms by standard deviation over mean, "
            "on one-instruction programs.</p>\n")
        .append(bar_chart(bars, 0));
  page.save(path, "Block cost: predicted and measured", fmt::format("{} blocks.", examples.size()));
}

}  // namespace cyclecast::report::html
