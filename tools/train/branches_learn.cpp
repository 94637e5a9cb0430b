// `branches learn`: from a project's build, and its workload or profile, to a model of its own
// code.
#include "branch/training/own_counts.h"
#include "branch/training/profile_counts.h"
#include "branch/training/sources.h"
#include "cyclecast/output_check.h"
#include "cyclecast/plugin_path.h"
#include "support/error.h"
#include "support/files.h"
#include "support/plural.h"
#include "support/postponed_signals.h"
#include "support/process/temporary_folder.h"
#include "train/branches.h"
#include "train/learning_options.h"

namespace cyclecast::tools {
namespace {

using namespace branches;

void learn_from_profile(const Project& project, const std::string& output) {
  check_profile(project.profile);
  const TemporaryFolder staging;
  const std::filesystem::path collected = staging.path() / "collected";
  collect_counts(project, collected);
  BranchTable table = read_sources({collected}, feature_set("full"));
  keep_records(table, &BranchRecord::was_executed);
  if (branch_count(table) == 0)
    fail(
        "{}: it has no counts for any branch that --build compiled; build the source that the "
        "profile was made from, with the same flags",
        project.profile.string());
  const TrainedModel model =
      train(table, {.kind = "boosted", .tune = false}, {.show_progress = true});
  check_output(output, branch_model_kind());  // The build may have made that file meanwhile.
  write_file_atomically(output, model_file(model, table));
  const auto functions = std::ranges::count(table.programs[0].saved_counts, '\n');
  inform(
      "Trained on the {} branches that ran, and saved the counts of {}.\n"
      "When the source has changed, build with the profile and the flags of\n"
      "`cyclecast flags --model {}`.\n",
      model.branches, pluralize(functions, "function"), output);
}

void learn_from_runs(const Project& project, const std::string& output) {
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
      "The program is still instrumented, and so is slow. Rebuild it with the flags of\n"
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
      *group.add_subcommand("learn", "Train a model of your project, from a run or a PGO profile");
  command
      .add_option("--build", options->project.build, "Compiles everything from scratch, with clang")
      ->type_name("COMMAND")
      ->required();
  CLI::Option* run =
      command.add_option("--run", options->project.runs, "Does typical work; may be repeated")
          ->type_name("COMMAND")
          ->allow_extra_args(false);
  command
      .add_option("--profile", options->project.profile,
                  "Take the counts from this .profdata file, and run nothing")
      ->type_name("FILE")
      ->excludes(run);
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
  command.callback([options] {
    Project& project = options->project;
    if (project.runs.empty() && project.profile.empty())
      throw UsageFailure("--run or --profile is required");
    project.plugin = plugin_path(project.llvm);
    (project.runs.empty() ? learn_from_profile : learn_from_runs)(project, options->output);
  });
}

}  // namespace cyclecast::tools
