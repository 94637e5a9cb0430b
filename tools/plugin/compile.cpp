#include "plugin/compile.h"

#include <llvm/Support/CommandLine.h>

#include "branch/loop_metadata/section.h"
#include "branch/loop_metadata/stand_in_lines.h"
#include "branch/sites.h"
#include "branch/tight_loops.h"
#include "branch/trust.h"
#include "plugin/profile_paths.h"

namespace cyclecast::plugin {
namespace {

using namespace llvm;

constexpr const char* facts_marker = "cyclecast.facts";

/// Facts go with the block frequencies that `flags --estimate` asks LLVM for.
bool wants_facts(const Module& module) {
  const cl::Option* frequencies = cl::getRegisteredOptions().lookup("pgo-analysis-map");
  return frequencies && frequencies->getNumOccurrences() > 0 &&
         !module.getNamedMetadata(facts_marker);
}

}  // namespace

bool Compile::start(Module& module, Pipeline pipeline) {
  bool has_changed = run_pass(module, pipeline);
  // `estimate` takes every call count for a measured one, so its builds are not repaired.
  if (wants_facts(module)) {
    loop_metadata::add_stand_in_lines(module);
  } else if (has_repairable_profile(module, pipeline)) {
    if (pipeline.uses_ir_profile)
      awaiting_profile_ = &module;
    else
      has_changed |= run_repair(module, profiles_on_command_line());
  } else if (has_changed && is_predicted(module) && !keeps_all_weights(module)) {
    branch::leave_tight_loops_to_llvm(module);
  }
  return has_changed;
}

void Compile::after_profile_use(const std::string& path) {
  if (Module* module = std::exchange(awaiting_profile_, nullptr)) run_repair(*module, path);
}

void Compile::before_vectorizer(Function& function) {
  if (wants_facts(*function.getParent()))
    source_loops_[function.getName()] = loop_metadata::number_source_loops(function);
}

void Compile::finish(Module& module, Pipeline pipeline) {
  const bool is_for_estimate = wants_facts(module);
  if (is_for_estimate) {
    loop_metadata::write_section(module, source_loops_, is_predicted(module));
    module.getOrInsertNamedMetadata(facts_marker)->addOperand(MDNode::get(module.getContext(), {}));
  }
  // Beside a profile's summary, any count would make a function hot or cold.
  has_nominal_counts_ = is_predicted(module) && pipeline.optimizes && !pipeline.profiles &&
                        !branch::has_profiling(module);
  if (!has_nominal_counts_) return;
  if (!is_for_estimate && !keeps_all_weights(module)) branch::leave_tight_loops_to_llvm(module);
  branch::trust_weights(module);
}

}  // namespace cyclecast::plugin
