#include "train/linear_train.h"

#include <fmt/format.h>

#include "cost/linear/files.h"
#include "cost/model/registry.h"
#include "report/linear_table.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::tools {
namespace {

using cost::linear::Extra;
using training::Weighting;

constexpr const char* least_squares_group = "Least squares";
constexpr const char* graph_group = "Dependency graph";
constexpr const char* svr_group = "Support vector regression";

const std::vector<std::pair<std::string, training::LinearOptions>> least_squares_kinds = {
    {"static", {}},
    {"pairs", {.extra = Extra::pairs}},
    {"two-stage", {.extra = Extra::pairs, .thresholds = {training::default_variance_threshold}}},
    {"height", {.extra = Extra::height}},
    {"weighted-height", {.extra = Extra::weighted_height}},
    {"longest-path", {.extra = Extra::path_counts}},
    {"weighted", {.weighting = Weighting::variance}},
    {"maximum",
     {.extra = Extra::path_counts,
      .carried = true,
      .takes_maximum = true,
      .refits = 3,
      .weighting = Weighting::relative}},
};

const training::LinearOptions* find_kind(const std::string& kind) {
  for (const auto& [name, preset] : least_squares_kinds)
    if (name == kind) return &preset;
  return nullptr;
}

training::LinearOptions with_preset(const LinearTrainOptions& given,
                                    const training::LinearOptions& preset) {
  training::LinearOptions options = given.linear;
  options.extra = preset.extra;
  options.takes_maximum = preset.takes_maximum;
  options.carried |= preset.carried;
  options.refits = given.refits.value_or(preset.refits);
  if (options.thresholds.empty()) options.thresholds = preset.thresholds;
  options.weighting = given.weighting.value_or(preset.weighting);
  std::ranges::sort(options.thresholds);
  return options;
}

template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& value,
                        const std::map<std::string, Value>& choices, const std::string& summary) {
  const auto choose = [&value, choices](const std::string& text) { value = choices.at(text); };
  return command.add_option_function<std::string>(name, choose, summary)
      ->check(CLI::IsMember(choices));
}

std::string settings_of(const training::LinearOptions& options) {
  return fmt::format(
      "thresholds [{}], weights {}, ridge {}, refits {}, {}, at most {} iterations",
      fmt::join(options.thresholds, ", "),
      std::array{"none", "variance", "relative"}[static_cast<int>(options.weighting)],
      options.solver.ridge, options.refits,
      options.solver.solver == learn::Solver::bicgstab ? "bicgstab" : "lscg",
      options.solver.most_iterations);
}

}  // namespace

std::vector<std::string> kind_names(const std::string& main_kind) {
  std::vector<std::string> names = {main_kind};
  for (const auto& [name, preset] : least_squares_kinds) names.push_back(name);
  names.emplace_back("svr");
  return names;
}

void add_linear_options(CLI::App& command, LinearTrainOptions& options) {
  training::LinearOptions& linear = options.linear;
  command.add_option("--seed", options.seed, "Seed of the 70/30 split; not for the main kind");

  command.option_defaults()->group(least_squares_group);
  command
      .add_option(
          "--threshold", linear.thresholds,
          "Fit in stages, cut at these values of standard deviation over mean (two-stage: 0.7)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0.0, 1000.0));
  add_choice(command, "--weights", options.weighting,
             {{"none", Weighting::none},
              {"variance", Weighting::variance},
              {"relative", Weighting::relative}},
             "Weigh blocks by inverse variance, or so as to fit the relative error");
  command
      .add_option("--least-pair-count", linear.least_pair_count,
                  "Fit only pairs that occur at least this often")
      ->check(CLI::Range(1, 255))
      ->capture_default_str();
  command.add_option("--ridge", linear.solver.ridge, "The weight of the coefficients' squares")
      ->check(CLI::Range(0.0, 1e12));
  add_choice(
      command, "--solver", linear.solver.solver,
      {{"lscg", learn::Solver::conjugate_gradients}, {"bicgstab", learn::Solver::bicgstab}},
      "Least-squares conjugate gradients (the default), or BiCGSTAB on the normal equations");
  command
      .add_option("--iterations", linear.solver.most_iterations, "Iteration limit for each solve")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();

  command.option_defaults()->group(graph_group);
  add_choice(command, "--edges", linear.edges,
             {{"true", cost::linear::Edges::true_only}, {"all", cost::linear::Edges::all}},
             "True dependences (the default), or also those that renaming removes");
  command.add_flag("--carried", linear.carried, "Take the chain across iterations as the path");

  command
      .add_option("--refits", options.refits,
                  "Recompute the paths this many times, with fitted weights")
      ->check(CLI::Range(0, 100));

  command.option_defaults()->group(svr_group)->always_capture_default();
  command.add_option("--subsample", options.subsample, "Fit to at most this many blocks")
      ->check(CLI::Range(std::size_t{1}, cost::linear::max_support_vectors));
  command.add_option("--gamma", options.support_vectors.gamma, "How narrow the Gaussian kernel is")
      ->check(CLI::Range(1e-9, 1e6));
  command.add_option("--cost", options.support_vectors.cost, "The penalty for a cycle of error")
      ->check(CLI::Range(1e-9, 1e6));
}

void check_linear_options(const CLI::App& command, const std::string& kind) {
  const training::LinearOptions* preset = find_kind(kind);
  const std::map<std::string, bool> suits = {
      {least_squares_group, preset != nullptr},
      {graph_group, preset && preset->extra != Extra::none && preset->extra != Extra::pairs},
      {svr_group, kind == "svr"}};
  for (const CLI::Option* option : command.get_options())
    if (const auto group = suits.find(option->get_group());
        option->count() > 0 && group != suits.end() && !group->second)
      throw UsageFailure(fmt::format("{} has no effect on --kind {}", option->get_name(), kind));
}

void train_linear(const std::string& kind, const LinearTrainOptions& options,
                  const DataOptions& data, const std::string& cpu, const std::string& output) {
  const auto tables = std::make_shared<cost::CpuModel>(cost::llvm_model(cpu));
  training::DataSet set = training::read_data(data, tables);
  const training::Table table(set.examples, training::split_70_30(set.examples, options.seed));

  const auto save = [&](auto& model, std::size_t blocks, std::size_t features,
                        const std::string& settings) {
    model.identity = {tables->identity.cpu,
                      fmt::format("{} model, fitted to {} blocks", kind, blocks)};
    const cost::Provenance made = {{"by", "cyclecast blocks train --kind " + kind},
                                   {"data", set.description},
                                   {"split seed", std::to_string(options.seed)},
                                   {"settings", settings}};
    write_file_atomically(output, cost::linear::model_text(model, made));
    fmt::print("Wrote {}: {}, {}.\n", output, model.identity.cpu, model.identity.source);
    training::TableRow row = table.row_of(kind, model);
    row.features = features;
    return row;
  };

  training::TableRow row;
  if (const training::LinearOptions* preset = find_kind(kind)) {
    const training::LinearOptions linear = with_preset(options, *preset);
    training::LinearFit fit = training::fit_linear(table.training_set(), linear);
    if (!linear.thresholds.empty())
      fmt::print("{}", table.variances().histogram(linear.thresholds));
    report::print_convergence(fit.solves, stdout);
    row = save(fit.model, table.training_set().size(), fit.model.features.size(),
               settings_of(linear));
    row.solves = fit.solves;
  } else {
    const auto subsample =
        table.training_set().first(std::min(options.subsample, table.training_set().size()));
    auto model = training::fit_support_vector_model(subsample, options.support_vectors);
    row = save(model, subsample.size(), model.vocabulary().size(),
               fmt::format("cost {}", options.support_vectors.cost));
  }
  report::print_table_heading(row, stdout);
  report::print_table_row(row, stdout);
}

}  // namespace cyclecast::tools
