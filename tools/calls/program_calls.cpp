#include "calls/program_calls.h"

#include <map>

#include "branch/calls/features.h"
#include "branch/training/block_runs.h"
#include "branch/training/extract.h"
#include "branch/weights.h"
#include "support/error.h"

namespace cyclecast::tools {

std::vector<CountedCall> calls_of_program(const std::filesystem::path& folder) {
  branch::WeightSources weights;
  weights.model = cantFail(branch::trees_of(cantFail(branch::parse_model(branch::embedded_model())),
                                            /*when_hot_suffices=*/true));
  cantFail(branch::choose_sources("", weights));

  // An inline function is in many modules, and its counts are added up.
  std::map<std::pair<std::string, unsigned>, CountedCall> calls;
  double instructions = 1;
  for (const auto& [file, count_files] : branches::collected_modules(folder)) {
    llvm::LLVMContext context;
    const auto module = branches::parse_module(file, context);
    auto counts = branch::read_counts(*module, count_files, [](const std::string&) {});
    if (!counts) fail("{}", toString(counts.takeError()));
    const branches::BlockRuns runs = branches::block_runs(*module, *counts);
    for (const llvm::Function& function : *module)
      for (const llvm::BasicBlock& block : function)
        instructions += runs.lookup(&block) * block.size();

    branch::write_weights(*module, weights);
    llvm::DenseMap<const llvm::Function*, unsigned> seen;
    branch::describe_calls(*module, [&](llvm::CallBase& call, auto features) {
      const llvm::Function* caller = call.getFunction();
      const unsigned number = seen[caller]++;
      if (!runs.contains(call.getParent())) return;
      const std::string scope = caller->hasLocalLinkage() ? file.string() : "";
      CountedCall& counted = calls[{scope + caller->getName().str(), number}];
      counted.features.assign(features.begin(), features.end());
      counted.share += runs.lookup(call.getParent());
    });
  }
  std::vector<CountedCall> all;
  for (auto& [name, call] : calls) all.emplace_back(std::move(call)).share /= instructions;
  return all;
}

}  // namespace cyclecast::tools
