#include <fmt/format.h>

#include "report/explanation_text.h"
#include "report/predictions.h"
#include "report/regions.h"
#include "support/plural.h"

namespace cyclecast::report {
namespace {

constexpr std::string_view assumptions =
    "Assumed: {}branches are predicted, different pointers do not alias, no value is\n"
    "denormal, and no other code has left the upper halves of the vector registers in use.\n";

void print_answer(const flow::Region& region, const Answer& answer, const Model& model,
                  bool shows_explanation, Sources& sources, std::FILE* out) {
  if (!answer.prediction)
    return fmt::print(out, "no prediction for {}: {}\n", title_of(region), answer.error);
  const Prediction& prediction = *answer.prediction;
  fmt::print(out, "{:.2f} cycles per iteration, bottleneck: {}, on {}\n", prediction.cycles,
             answer.bottleneck(), model_title(model));
  fmt::print(out, "  {}: {}, {}, latency {:.2f}, from the {}\n", title_of(region),
             to_string(prediction.mode), pluralize(region.bytes.size(), "byte"), prediction.latency,
             method_name(answer.is_simulated));
  print_notes(region.notes, out);
  print_notes(answer.notes, out);
  if (!answer.explanation) return;
  fmt::print(
      out, "{}{}\n",
      shows_explanation ? explanation_text(*answer.explanation, sources.quote(region.lines)) : "",
      timeline_text(*answer.explanation));
}

}  // namespace

void print_text(const Predictions& predictions, std::FILE* out) {
  Sources sources;
  for (const auto& [region, answers] : predictions.regions)
    for (std::size_t i = 0; i < answers.size(); ++i)
      print_answer(region, answers[i], predictions.models[i], predictions.shows_explanations,
                   sources, out);
}

void print_footnotes(const Predictions& predictions, std::FILE* out) {
  if (!predictions.profile_unit.empty())
    fmt::print(out, "A share of the run is of its {}, without callees and inner loops.\n",
               predictions.profile_unit);
  if (!predictions.profile_events.empty())
    fmt::print(out, "The samples are of {}.\n", fmt::join(predictions.profile_events, " and "));
  if (predictions.shows_explanations)
    fmt::print(out, assumptions, predictions.loads_hit ? "loads hit L1, " : "");
  for (const Model& model : predictions.models) {
    if (predictions.models.size() > 1)
      fmt::print(out, "{}: {}\n", model.cpu(),
                 source_and_check(cost::ModelAccess::costs(model).identity));
    if (!model.note().empty()) fmt::print(out, "{}: {}.\n", model.cpu(), model.note());
  }
}

void print_how_to_narrow(std::size_t regions, bool has_profile, std::FILE* out) {
  fmt::print(out, "These are {} regions. To narrow them, add {}.\n", regions,
             has_profile ? "--top N or --symbol 'GLOB*'"
                         : "--symbol 'GLOB*', --address, --loops or --top N;\n"
                           "--profile perf.data lists the loops in which a run spent its time");
}

}  // namespace cyclecast::report
