// `branches learn`: from a project's build and workload to a model of its own code.
#include "branch/training/own_counts.h"
#include "cyclecast/output_check.h"
#include "cyclecast/plugin_path.h"
#include "support/error.h"
#include "support/files.h"
#include "support/postponed_signals.h"
#include "support/process/temporary_folder.h"
#include "train/branches.h"
#include "train/learning_options.h"

namespace cyclecast::tools {
namespace {

using namespace branches;

void learn_model(Project project, const std::string& output) {
  project.plugin = plugin_path(project.llvm);
  const std::filesystem::path folder = output + ".counts";
  check_output_folder(folder);
  std::filesystem::create_directories(std::filesystem::absolute(folder).parent_path());
  // The counting program keeps this path, so it must not be where other users can make it again.
  const TemporaryFolder staging(folder.string() + '-');
  const std::filesystem::path collected = staging.path() / folder.filename();
  collect_counts(project, collected);
  const LearningOptions learning{.paths = {collected}, .untuned = true};
  const BranchTable table = learning.read(feature_set(learning.features), /*with_graphs=*/false);
  const TrainedModel model = train(table, learning.learner("boosted"), {.show_progress = true});
  check_output(output, branch_model_kind());  // The commands may have made that file meanwhile.
  {
    const PostponedSignals until_both_are_written;
    write_file_atomically(output, model_file(model, table));
    keep_counts(collected, folder);
  }
  inform(
      "Trained on the {} branches that ran, of {}; their counts are in {}.\n"
      "The program is still the slow one that counts. Build it anew, with the flags of\n"
      "`cyclecast flags --model {}`.\n",
      model.branches, table.programs[0].branches, folder.string(), output);
}

}  // namespace

void add_branches_learn(CLI::App& group) {
  struct Options {
    Project project{.llvm = default_llvm()};
    std::string output;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *group.add_subcommand("learn", "Build and run your project, and train a model of its code");
  command.add_option("--build", options->project.build, "Compiles everything anew, with clang")
      ->type_name("COMMAND")
      ->required();
  command.add_option("--run", options->project.runs, "Does typical work; may be given again")
      ->type_name("COMMAND")
      ->allow_extra_args(false)
      ->required();
  command
      .add_option("--llvm", options->project.llvm,
                  "The major version of clang (default: the newest)")
      ->check(CLI::Range(llvm_versions.back(), llvm_versions.front()));
  command.add_option("-o,--output", options->output, "The model to write")
      ->type_name("FILE")
      ->check(output_of_kind(branch_model_kind()))
      ->required();
  command.footer(
      "Example: cyclecast branches learn --build 'make -B' --run 'make check' --output our.model");
  command.callback([options] { learn_model(options->project, options->output); });
}

}  // namespace cyclecast::tools
