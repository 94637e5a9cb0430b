#include "report/html/explanation.h"
#include "report/html/pages.h"
#include "report/regions.h"

namespace cyclecast::report::html {

void save_predictions(const Predictions& predictions, std::size_t total, const std::string& path) {
  Markup page;
  Sources sources;
  for (const auto& [region, answers] : predictions.regions) {
    page.add("<h2>{}</h2>\n", title_of(region));
    page.notes(region.notes);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const auto& [prediction, error, notes, explanation, is_simulated, outside_core] = answers[i];
      if (!prediction) {
        page.add("<p>No prediction: {}</p>\n", error);
        continue;
      }
      page.add(
              "<p><b>{:.2f} cycles per iteration</b> on {}; bottleneck: {}; {}, latency {:.2f}</p>",
              prediction->cycles, predictions.models[i].cpu(), answers[i].bottleneck(),
              to_string(prediction->mode), prediction->latency)
          .notes(notes);
      if (explanation) page.append(explanation_figures(*explanation, sources.quote(region.lines)));
    }
  }
  std::string subtitle;
  for (const Model& model : predictions.models)
    subtitle += fmt::format("{} {}", subtitle.empty() ? "On" : " and", model_title(model));
  if (total > predictions.regions.size())
    subtitle += fmt::format(". These are the first {} of {} regions; --symbol chooses others",
                            predictions.regions.size(), total);
  page.save(path, "Cycles per iteration", subtitle + '.');
}

}  // namespace cyclecast::report::html
