#include "report/phrases.h"

#include <fmt/format.h>

#include "report/predictions.h"
#include "report/words.h"

namespace cyclecast::report {

std::string split_text(const estimate::Cycles& cycles) {
  std::vector<std::string> shares;
  for (const Part& part : cycle_parts)
    if (const double share = percent_of(cycles.*part.cycles, cycles.total() + cycles.kernel);
        share > 0.5)
      shares.push_back(fmt::format("{} {:.0f}%", part.name, share));
  return fmt::format("{}", fmt::join(shares, ", "));
}

std::string advice_text(const estimate::Advice& advice) {
  return fmt::format("{}: {}", capitalized(advice.part), advice.text);
}

std::string estimate_basis(const estimate::Estimate& estimate) {
  return fmt::format("On {}, with frequencies from {}.", model_title(estimate.model),
                     estimate::frequency_source(estimate));
}

std::string name_and_object(const estimate::FunctionEstimate& function) {
  const std::string object = file_name(function.code->object);
  // A stripped function is named after its file.
  if (object.empty() || function.name.starts_with(object + '+')) return function.name;
  return fmt::format("{} [{}]", function.name, object);
}

std::string cycles_cell(const estimate::FunctionEstimate* function) {
  return function && function->error.empty() ? grouped(function->cycles(), 1) : "-";
}

const char* guess_label(const estimate::FunctionEstimate& function) {
  return function.is_guess() ? " (a guess)" : "";
}

std::string_view bottleneck_of(const estimate::LoopEstimate& loop, Bottleneck of_core) {
  const std::string_view outside = bottleneck_outside_core(loop);
  return outside.empty() ? to_string(of_core) : outside;
}

std::string loop_summary(const estimate::LoopEstimate& loop) {
  const unsigned copies = loop.code().metadata.copies;
  const estimate::Trips& trips = loop.trips();
  const bool shows_formula = !loop.formula().empty() && loop.function->formulas.function.empty();
  return fmt::format("loop at {}{}: {} cycles per iteration, bottleneck: {}, {} trips ({}){}",
                     loop.code().name, copies > 1 ? fmt::format(", {} at a time", copies) : "",
                     grouped(loop.cycles_per_iteration(), 2),
                     bottleneck_of(loop, loop.cost().bottleneck),
                     grouped(trips.count, trips.count < 10 ? 1 : 0), to_string(trips.source),
                     shows_formula ? fmt::format("; {} cycles", loop.formula()) : "");
}

}  // namespace cyclecast::report
