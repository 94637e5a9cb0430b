#include "cyclecast/estimate_options.h"

#include <thread>

#include "cyclecast/front_end.h"
#include "cyclecast/plugin_path.h"

namespace cyclecast::tools {

std::shared_ptr<EstimateOptions> add_estimate_options(
    CLI::App& command, const std::vector<std::string>& compiler_flags) {
  auto options = std::make_shared<EstimateOptions>();
  options->build = {.plugin = [] { return plugin_loader_path().string(); },
                    .compiler = [] { return llvm_program("clang", plugin_versions()); },
                    .flags = compiler_flags,
                    .jobs = std::max(1U, std::thread::hardware_concurrency())};
  add_model_options(command, options->model);
  command
      .add_option_function<std::vector<std::string>>(
          "--trip-count",
          [options](const std::vector<std::string>& texts) {
            for (const std::string& text : texts)
              options->trip_counts.push_back(estimate::parse_trip_count(text));
          },
          "Assume N iterations for all loops of unknown length. FUNCTION=N or FILE:LINE=N "
          "sets those of one function or line. May be repeated")
      ->allow_extra_args(false)
      ->type_name("N");
  command.add_option("-j,--jobs", options->build.jobs, "How many files to compile at once")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--json", options->json, "Print JSON");
  add_html_option(command, options->html);
  return options;
}

void warn_of_unused(std::span<const estimate::TripCount> trip_counts,
                    std::initializer_list<const estimate::Estimate*> estimates) {
  std::set<const estimate::TripCount*> used;
  for (const estimate::Estimate* result : estimates)
    for (const estimate::FunctionEstimate& function : result->functions)
      for (const estimate::Trips& trips : function.trips) used.insert(trips.given);
  for (const estimate::TripCount& count : trip_counts)
    if (!used.contains(&count) && !count.loops.empty())
      warn("--trip-count: {} names no loop whose trip count is unknown", count.loops);
}

void require_estimates(std::span<const estimate::FunctionEstimate* const> functions) {
  for (const estimate::FunctionEstimate* function : functions) {
    // The estimate has one note for all the refused functions of a recording.
    if (function->error.empty() || function->code->is_recorded()) continue;
    const std::string message =
        fmt::format("{}: {}: {}", function->module->name, function->name, function->error);
    if (!function->module->is_linked) throw Failure(message);
    warn("{}", message);
  }
}

}  // namespace cyclecast::tools
