// cyclecast-tables writes the files that are kept under models/.
#include <fmt/core.h>

#include <vector>

#include "cost/model/fitted_layer.h"
#include "cost/model/model_file.h"
#include "cost/model/registry.h"
#include "support/files.h"
#include "tables/llvm/tables.h"
#include "tables/measured/tables.h"
#include "tables/ship.h"

namespace cyclecast::tables {
namespace {

constexpr const char* usage = R"(Usage:
  cyclecast-tables FOLDER               the forms, the list of CPUs and LLVM's tables
  cyclecast-tables cores DATA FOLDER    a model of each core, from the measurements in DATA
  cyclecast-tables fitted MODEL FOLDER  what `blocks train` fitted in MODEL, as a shipped layer
  cyclecast-tables ship MODEL FOLDER    a calibration, as the shipped model of its core
Each step needs a build that holds the files of the step before.
Example: cyclecast-tables models
)";

void write_fitted_layer(const std::string& path, const std::string& folder) {
  const std::string text = read_file(path);
  const cost::CpuModel model = cost::parse_cpu_model(text, path);
  const cost::Parameters start = cost::unfitted_model(model.identity.cpu).parameters;
  Json layer = {{"made", Json::parse(text.substr(0, text.find('\n'))).at("made")}};
  layer.update(cost::fitted_layer_json(model, &start));
  write_file_atomically(fmt::format("{}/fitted/{}.json", folder, model.identity.cpu),
                        Json::parse(stored_text(cost::fitted_layer_format, layer)).dump() + "\n");
}

}  // namespace
}  // namespace cyclecast::tables

int main(int argc, char** argv) try {
  using namespace cyclecast::tables;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 1 && !arguments[0].starts_with('-')) {
    write_llvm_tables(arguments[0]);
  } else if (arguments.size() == 3 && arguments[0] == "cores") {
    write_core_models(arguments[1], arguments[2]);
  } else if (arguments.size() == 3 && arguments[0] == "fitted") {
    write_fitted_layer(arguments[1], arguments[2]);
  } else if (arguments.size() == 3 && arguments[0] == "ship") {
    fmt::print("Wrote {}.\n", ship_calibration(arguments[1], arguments[2]));
  } else {
    fmt::print(stderr, "{}", usage);
    return 2;
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "cyclecast-tables: {}\n", error.what());
  return 1;
}
