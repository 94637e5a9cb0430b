#pragma once

#include <CLI/CLI.hpp>
#include <cyclecast/cyclecast.hpp>

namespace cyclecast::tools {

struct ModelOptions {
  std::vector<std::string> cpus;
  std::string path;
};

/// Adds --mcpu and --model. `options` must outlive the parse.
void add_model_options(CLI::App& command, ModelOptions& options);

/// The file's model, or one for each CPU, or the host's. Throws Failure.
std::vector<Model> chosen_models(const ModelOptions& options);

/// The same where there can be only one. Throws UsageFailure if there are more.
Model chosen_model(const ModelOptions& options);

}  // namespace cyclecast::tools
