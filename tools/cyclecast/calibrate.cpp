// The calibrate subcommand: it times this CPU, fits a model and reports how that does.
#include "calibration/host/calibrate.h"

#include <fmt/core.h>

#include <ranges>

#include "cost/model/cpu_list.h"
#include "cyclecast/output_check.h"
#include "cyclecast/subcommands.h"
#include "support/error.h"
#include "x86/host.h"

namespace cyclecast::tools {
namespace {

void print_sources(const training::Calibration& calibration) {
  const cost::CpuModel& model = calibration.fit.model;
  std::size_t forms = 0, measured = 0, with_ports = 0;
  for (std::size_t form = 0; form < x86::forms().size(); ++form) {
    if (model.row_of(form) == cost::CpuModel::no_row) continue;
    ++forms;
    measured += model.layer_of(form) == Layer::measured;
    with_ports += model.cost(model.row_of(form)).has_measured_ports;
  }
  const auto parameters = [&](Layer layer) {
    return std::ranges::count(std::views::values(model.parameter_layers), layer);
  };
  fmt::print("Of {} forms, {} have measured costs and {} measured ports.\n", forms, measured,
             with_ports);
  if (const auto [probes, close] = calibration.probes; probes > 0)
    fmt::print("The model is within 10% of {:.1f}% of their {} probes.\n", 100.0 * close / probes,
               probes);
  fmt::print("Of the core's {} parameters, {} are measured and {} fitted to blocks.\n",
             cost::all_parameters().size(), parameters(Layer::measured), parameters(Layer::fitted));
  if (!calibration.fit.objection.empty())
    fmt::print("The fit to blocks was rejected: {}.\n", calibration.fit.objection);
}

void print_scores(const training::BlockFit& fit) {
  if (fit.scores.empty()) return;
  fmt::print("\n{:<28}{:>18}{:>18}\n", "Held-out blocks", "calibrated", "uncalibrated");
  fmt::print("{:<20}{:>8}{:>11}{:>7}{:>11}{:>7}\n", "", "count", "error", "tau", "error", "tau");
  for (const auto& [set, after, before] : fit.scores)
    fmt::print("{:<20}{:8}{:10.1f}%{:7.3f}{:10.1f}%{:7.3f}\n", set, after.blocks,
               100 * after.mean_error, after.tau, 100 * before.mean_error, before.tau);
  if (fit.pairs.pairs > 0)
    fmt::print(
        "\nOf {} pairs of versions of the long blocks, {:.0f}% are ordered correctly "
        "(uncalibrated: {:.0f}%).\n",
        fit.pairs.pairs, 100 * fit.pairs.calibrated, 100 * fit.pairs.uncalibrated);
}

void calibrate_host(const training::CalibrationOptions& options) {
  if (!options.from.empty()) cost::find_cpu(options.from);
  if (options.reuse_folder.empty())
    inform("Calibrating {} for at most {} minutes. Keep the machine quiet.\n", x86::host().name,
           options.minutes);
  const training::Calibration calibration = training::calibrate(options);
  fmt::print("Wrote {}. {}\n\n", calibration.path,
             options.output.empty()
                 ? fmt::format("Predictions for {} now use it.", calibration.fit.model.identity.cpu)
                 : "Use it with --model.");
  print_sources(calibration);
  print_scores(calibration.fit);
}

}  // namespace

void add_calibrate(CLI::App& app) {
  const auto options = std::make_shared<training::CalibrationOptions>();
  CLI::App& command = *app.add_subcommand("calibrate", "Time this CPU and fit a model to it");
  command.add_option("--minutes", options->minutes, "Time limit (default: 10)")
      ->check(CLI::Range(0.05, 1440.0));
  command
      .add_option("-o,--output", options->output,
                  "Where to write the model (default: where predict looks for it)")
      ->type_name("FILE")
      ->check(output_of_kind(block_model_kind()));
  command.add_option("--from", options->from, "Start from this CPU's model (default: the nearest)")
      ->type_name("CPU");
  CLI::Option* keep = command
                          .add_option("--keep-timings", options->keep_folder,
                                      "Also save the timings in this folder")
                          ->type_name("DIR");
  command
      .add_option("--timings", options->reuse_folder,
                  "Fit to the timings in this folder, and time nothing")
      ->type_name("DIR")
      ->excludes(keep);
  command.footer(
      "Examples:\n"
      "  cyclecast calibrate --minutes 5\n"
      "  cyclecast calibrate --from znver4 --keep-timings timings");
  command.callback([options] { calibrate_host(*options); });
}

}  // namespace cyclecast::tools
