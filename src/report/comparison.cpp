#include "report/comparison.h"

#include "report/regions.h"

namespace cyclecast::report {
namespace {

constexpr int column_width = 26;

std::string cell_of(const Answer& answer) {
  if (!answer.prediction) return "-";
  return fmt::format("{:.2f} {}", answer.prediction->cycles, answer.bottleneck());
}

}  // namespace

void Comparison::add(const Predictions& part, bool with_notes) {
  for (const auto& [region, answers] : part.regions) {
    figures_ += answers.size();
    for (const Answer& answer : answers)
      rows_ += fmt::format("{:<{}}", cell_of(answer), column_width);
    rows_ += title_of(region) + '\n';
    if (!with_notes) continue;
    for (const std::string& note : region.notes) rows_ += fmt::format("  {}\n", note);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (!answers[i].prediction) rows_ += fmt::format("  {}\n", answers[i].error);
      for (const std::string& note : answers[i].notes)
        rows_ += fmt::format("  {}: {}\n", part.models[i].cpu(), note);
    }
  }
}

void Comparison::print(std::span<const Model> models, std::FILE* out) const {
  if (figures_ < 2) return;
  fmt::print(out, "\ncycles per iteration, and the bottleneck\n");
  for (const Model& model : models) fmt::print(out, "{:<{}}", model.cpu(), column_width);
  fmt::print(out, "block\n{}", rows_);
}

}  // namespace cyclecast::report
