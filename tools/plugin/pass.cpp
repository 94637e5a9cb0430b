// The plugin's options, and its choice between predicting, counting, repairing and doing nothing.
#include "plugin/pass.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdlib>

#include "branch/calls/heat.h"
#include "branch/counters.h"
#include "branch/counts.h"
#include "branch/model.h"
#include "branch/repair/repair.h"
#include "branch/repair/stale.h"
#include "branch/sites.h"
#include "branch/trust.h"
#include "branch/weights.h"

namespace cyclecast::plugin {
namespace {

using namespace llvm;

constexpr const char* done_marker = "cyclecast.done";
constexpr const char* all_weights_marker = "cyclecast.all_weights";
constexpr const char* repaired_marker = "cyclecast.repaired";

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
  Setting large{
      "cyclecast-large", "CYCLECAST_LARGE",
      "Inline by the predicted heat of calls, and lay out blocks as a large program needs"};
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

/// Returns whether there was an error.
bool diagnose(Module& module, Error error) {
  if (!error) return false;
  module.getContext().diagnose(Diagnostic(DS_Error, toString(std::move(error))));
  return true;
}

void mark(Module& module, const char* marker) {
  module.getOrInsertNamedMetadata(marker)->addOperand(MDNode::get(module.getContext(), {}));
}

Expected<branch::TreeModel> load_model(const std::string& path, std::string* saved_counts) {
  std::unique_ptr<MemoryBuffer> file;
  if (!path.empty())
    if (Error error = errorOrToExpected(MemoryBuffer::getFile(path)).moveInto(file)) return error;
  Expected<branch::ModelFile> model =
      branch::parse_model(file ? std::string_view(file->getBuffer()) : branch::embedded_model());
  if (!model) return model.takeError();
  if (saved_counts) *saved_counts = model->saved_counts;
  return branch::trees_of(*model, !settings->all_sites.is_on() && settings->sources.text().empty());
}

Error read_options(Module& module, branch::WeightSources& from,
                   std::string* saved_counts = nullptr) {
  const std::string path = settings->model_path.text();
  from.all_sites = settings->all_sites.is_on();
  if (Error error = load_model(path, saved_counts).moveInto(from.model))
    return createFileError(path, std::move(error));
  if (Error error = branch::choose_sources(settings->sources.text(), from)) return error;
  if (Error error = branch::choose_skipped(settings->skipped.text(), from)) return error;
  if (is_contained(from.of_class, branch::Source::counts))
    return branch::collected_counts(module, settings->counts_folder.text()).moveInto(from.counts);
  return Error::success();
}

Error predict(Module& module) {
  branch::WeightSources from;
  if (Error error = read_options(module, from)) return error;
  branch::write_weights(module, from);
  if (is_for_large_program()) {
    branch::write_heat(module, branch::embedded_heat_model());
    branch::lay_out_blocks_by_ext_tsp();
  }
  // The linker's copy of the plugin does not get the options, so the module remembers this.
  if (from.all_sites || !settings->sources.text().empty()) mark(module, all_weights_marker);
  return Error::success();
}

Error collect(Module& module, const std::string& folder, Pipeline pipeline) {
  // At -O0 every function is optnone, without the programmer having asked for it.
  if (Error error = branch::insert_counters(module, folder, !pipeline.optimizes)) return error;
  if (settings->collect_unoptimized.is_on()) branch::skip_optimization(module);
  return Error::success();
}

/// This is no diagnostic, because a warning would stop a -Werror build, and clang hides remarks.
void report_repairs(const Module& module, ArrayRef<Function*> stale, repair::OldProfile& profile) {
  const std::size_t edited = count_if(
      stale, [&](const Function* function) { return profile.record_of(*function).has_value(); });
  errs()
      << formatv(
             "cyclecast: {0}: repaired the profile of {1} of {2} functions ({3} edited, {4} new)\n",
             module.getSourceFileName(), stale.size(),
             count_if(module, std::not_fn(&Function::isDeclaration)), edited, stale.size() - edited)
             .str();
}

}  // namespace

bool is_first_copy() { return settings != nullptr; }

bool is_for_large_program() { return settings->large.is_on(); }

bool run_pass(Module& module, Pipeline pipeline) {
  if (module.getNamedMetadata(done_marker)) return false;
  const std::string folder = settings->collect_folder.text();
  if (pipeline.profiles || branch::has_profiling(module)) {
    if (!folder.empty() && !has_repairable_profile(module, pipeline))
      module.getContext().diagnose(
          Diagnostic(DS_Warning,
                     "nothing is collected from a compile that makes a profile, or that uses one "
                     "without optimizing or of an unsupported kind"));
    return false;
  }
  if (diagnose(module, folder.empty() ? predict(module) : collect(module, folder, pipeline)))
    return false;
  mark(module, done_marker);
  return true;
}

bool has_repairable_profile(const Module& module, Pipeline pipeline) {
  return pipeline.optimizes &&
         (pipeline.profiles ? pipeline.uses_ir_profile : repair::summary_of(module) != nullptr) &&
         !module.getNamedMetadata(repaired_marker) && !branch::is_instrumented(module);
}

bool run_repair(Module& module, ArrayRef<std::string> paths) {
  if (const std::string folder = settings->collect_folder.text(); !folder.empty()) {
    if (diagnose(module, branch::store_module(module, folder))) return false;
    if (settings->collect_unoptimized.is_on()) branch::skip_optimization(module);
    return settings->collect_unoptimized.is_on();
  }
  std::unique_ptr<repair::OldProfile> profile;
  for (const std::string& path : paths)
    if (!profile) profile = repair::OldProfile::open(path, module);
  if (!profile) return false;
  const std::vector<Function*> stale = repair::find_stale_functions(module, *profile);
  branch::WeightSources from;
  std::string saved_counts;
  if (stale.empty() || diagnose(module, read_options(module, from, &saved_counts))) return false;
  repair::repair_functions(stale, *profile, from, saved_counts);
  report_repairs(module, stale, *profile);
  mark(module, repaired_marker);
  return true;
}

bool keeps_all_weights(const Module& module) { return module.getNamedMetadata(all_weights_marker); }

bool is_predicted(const Module& module) {
  return module.getNamedMetadata(done_marker) && settings->collect_folder.text().empty();
}

}  // namespace cyclecast::plugin
