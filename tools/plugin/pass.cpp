// The plugin's options, and its choice between predicting, counting and doing nothing.
#include "plugin/pass.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdlib>

#include "branch/counters.h"
#include "branch/counts.h"
#include "branch/model.h"
#include "branch/sites.h"
#include "branch/weights.h"

namespace cyclecast::plugin {
namespace {

using namespace llvm;

constexpr const char* done_marker = "cyclecast.done";

/// An option that an environment variable can give too. The command line wins.
class Setting {
 public:
  Setting(const char* option, const char* variable, const char* help)
      : option_(StringRef(option), cl::desc(help), cl::ValueOptional), variable_(variable) {}

  std::string text() const {
    if (option_.getNumOccurrences() > 0) return option_;
    const char* value = std::getenv(variable_);
    return value ? value : "";
  }

  bool is_on() const {
    const std::string value = text();
    return value.empty() ? option_.getNumOccurrences() > 0 : value != "0" && value != "false";
  }

 private:
  cl::opt<std::string> option_;
  const char* variable_;
};

struct Settings {
  Setting model_path{"cyclecast-model", "CYCLECAST_MODEL", "Predict branches with this model file"};
  Setting all_sites{"cyclecast-all-sites", "CYCLECAST_ALL_SITES",
                    "Write the model's own prediction on every branch without a hint"};
  Setting sources{"cyclecast-sources", "CYCLECAST_SOURCES",
                  "Where each class of site gets its weights, as in loops=none,switches=counts"};
  Setting skipped{"cyclecast-skip", "CYCLECAST_SKIP",
                  "Give no weights to the sites whose FUNCTION#N this regular expression matches"};
  Setting counts_folder{"cyclecast-counts", "CYCLECAST_COUNTS",
                        "The collected folder that the source `counts` reads"};
  Setting collect_folder{"cyclecast-collect", "CYCLECAST_COLLECT",
                         "Count outcomes in this folder instead of predicting them"};
  Setting collect_unoptimized{"cyclecast-collect-unoptimized", "CYCLECAST_COLLECT_UNOPTIMIZED",
                              "Do not optimize code that counts"};
  cl::opt<std::string> fingerprint{"cyclecast-fingerprint",
                                   cl::desc("Has no effect but to tell builds apart in a cache")};
};

/// This is null in a second copy of the plugin. LLVM would abort if an option were registered
/// twice.
const std::unique_ptr<Settings> settings =
    cl::getRegisteredOptions().contains("cyclecast-model") ? nullptr : std::make_unique<Settings>();

class Diagnostic : public DiagnosticInfo {
 public:
  Diagnostic(DiagnosticSeverity severity, std::string message)
      : DiagnosticInfo(getNextAvailablePluginDiagnosticKind(), severity),
        message_(std::move(message)) {}
  void print(DiagnosticPrinter& printer) const override { printer << "cyclecast: " << message_; }

 private:
  std::string message_;
};

Expected<branch::TreeModel> load_model(const std::string& path) {
  std::unique_ptr<MemoryBuffer> file;
  if (!path.empty())
    if (Error error = errorOrToExpected(MemoryBuffer::getFile(path)).moveInto(file)) return error;
  Expected<branch::ModelFile> model =
      branch::parse_model(file ? std::string_view(file->getBuffer()) : branch::embedded_model());
  if (!model) return model.takeError();
  return branch::trees_of(*model, !settings->all_sites.is_on() && settings->sources.text().empty());
}

Error predict(Module& module) {
  const std::string path = settings->model_path.text();
  branch::WeightSources from;
  from.all_sites = settings->all_sites.is_on();
  if (Error error = load_model(path).moveInto(from.model))
    return createFileError(path, std::move(error));
  if (Error error = branch::choose_sources(settings->sources.text(), from)) return error;
  if (Error error = branch::choose_skipped(settings->skipped.text(), from)) return error;
  if (is_contained(from.of_class, branch::Source::counts))
    if (Error error =
            branch::collected_counts(module, settings->counts_folder.text()).moveInto(from.counts))
      return error;
  branch::write_weights(module, from);
  return Error::success();
}

Error collect(Module& module, const std::string& folder, Pipeline pipeline) {
  // At -O0 every function is optnone, without the programmer having asked for it.
  if (Error error = branch::insert_counters(module, folder, !pipeline.optimizes)) return error;
  if (settings->collect_unoptimized.is_on()) branch::skip_optimization(module);
  return Error::success();
}

}  // namespace

bool is_first_copy() { return settings != nullptr; }

bool run_pass(Module& module, Pipeline pipeline) {
  if (module.getNamedMetadata(done_marker)) return false;
  const std::string folder = settings->collect_folder.text();
  if (pipeline.profiles || branch::has_profiling(module)) {
    if (!folder.empty())
      module.getContext().diagnose(Diagnostic(
          DS_Warning, "nothing is collected from a compile that makes or uses a profile"));
    return false;
  }
  if (Error error = folder.empty() ? predict(module) : collect(module, folder, pipeline)) {
    module.getContext().diagnose(Diagnostic(DS_Error, toString(std::move(error))));
    return false;
  }
  module.getOrInsertNamedMetadata(done_marker)->addOperand(MDNode::get(module.getContext(), {}));
  return true;
}

bool is_predicted(const Module& module) {
  return module.getNamedMetadata(done_marker) && settings->collect_folder.text().empty();
}

}  // namespace cyclecast::plugin
