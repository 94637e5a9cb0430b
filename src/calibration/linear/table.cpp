#include "calibration/linear/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "calibration/blocks/llvm_mca.h"
#include "calibration/linear/support_vector_fit.h"
#include "cost/bounds/steps.h"

namespace cyclecast::training {
namespace {

using cost::linear::Edges;
using cost::linear::Extra;

LinearOptions relative_path(LinearOptions options) {
  options.extra = Extra::path_counts;
  options.refits = 3;
  options.weighting = Weighting::relative;
  return options;
}

std::vector<std::pair<const char*, LinearOptions>> linear_rows() {
  const std::vector<double> two_stages = {default_variance_threshold};
  const learn::SolverOptions ridge{.ridge = 20};
  return {
      {"static", {}},
      {"static + pairs", {.extra = Extra::pairs}},
      {"static + pairs, 2 stages", {.extra = Extra::pairs, .thresholds = two_stages}},
      {"static + pairs, ridge 20", {.extra = Extra::pairs, .solver = ridge}},
      {"static, 2 stages", {.thresholds = two_stages}},
      {"static, 3 stages", {.thresholds = {0.2, default_variance_threshold}}},
      {"static, by inverse variance", {.weighting = Weighting::variance}},
      {"static + height, all edges", {.extra = Extra::height, .edges = Edges::all}},
      {"static + height", {.extra = Extra::height}},
      {"static + weighted height, all edges",
       {.extra = Extra::weighted_height, .edges = Edges::all}},
      {"static + weighted height", {.extra = Extra::weighted_height}},
      {"static + longest path, all edges", {.extra = Extra::path_counts, .edges = Edges::all}},
      {"static + longest path", {.extra = Extra::path_counts}},
      // Each of these changes one thing, to show what keeps the paths above from helping.
      {"relative: static", {.weighting = Weighting::relative}},
      {"relative: + path, all edges", relative_path({.edges = Edges::all})},
      {"relative: + path", relative_path({})},
      {"relative: + carried path", relative_path({.carried = true})},
      {"relative: max(static, carried path)",
       relative_path({.carried = true, .takes_maximum = true})},
  };
}

/// The best of several passes over a few blocks, as a search would see it.
double nanoseconds_per_block(const cost::CostModel& model, ExampleSpan examples) {
  examples = examples.first(std::min<std::size_t>(examples.size(), 500));
  const std::unique_ptr<cost::Workspace> workspace = model.new_workspace();
  auto best = std::chrono::steady_clock::duration::max();
  for (int pass = 0; pass < 50; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    for (const Example& example : examples)
      static_cast<void>(model.predict({example.block, example.mode}, *workspace));
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return std::chrono::duration<double, std::nano>(best).count() / examples.size();
}

}  // namespace

Table::Table(const Examples& examples, std::size_t training_count)
    : examples_(examples), training_count_(training_count), variances_(training_set()) {
  for (const Example& example : examples)
    low_variance_.push_back(variances_.class_of(example.block, {&default_variance_threshold, 1}) ==
                            0);
}

TableRow Table::row_of(std::string name, const std::vector<float>& predicted) const {
  const auto score_where = [&](const auto& is_in) {
    std::vector<float> part = predicted;
    for (std::size_t index = 0; index < part.size(); ++index)
      if (!is_in(index)) part[index] = NAN;
    return score(examples_, part);
  };
  const auto tests = [&](std::size_t index) { return index >= training_count_; };
  return {.name = std::move(name),
          .training = score_where([&](std::size_t index) { return !tests(index); }),
          .test = score_where(tests),
          .one_line = score_where([&](std::size_t index) {
            return tests(index) && examples_[index].block.size() == 1;
          }),
          .low_variance =
              score_where([&](std::size_t index) { return tests(index) && low_variance_[index]; }),
          .predicted = {predicted.begin() + training_count_, predicted.end()}};
}

TableRow Table::row_of(std::string name, const cost::CostModel& model) const {
  TableRow row = row_of(std::move(name), predict_all(model, examples_));
  row.nanoseconds = nanoseconds_per_block(model, examples_);
  return row;
}

void Table::add_cheap_models(const std::function<void(TableRow)>& take) const {
  TableRow row = row_of("zero baseline", std::vector<float>(examples_.size()));
  row.features = 0;
  take(row);
  for (const auto& [name, options] : linear_rows()) {
    const bool needs_variances =
        !options.thresholds.empty() || options.weighting == Weighting::variance;
    if (needs_variances && variances_.empty()) continue;
    const LinearFit fit = fit_linear(training_set(), options);
    row = row_of(name, fit.model);
    row.features = fit.model.features.size();
    row.solves = fit.solves;
    take(row);
  }
  const ExampleSpan subsample = training_set().first(std::min(training_count_, default_subsample));
  const auto model = fit_support_vector_model(subsample, {});
  row = row_of(fmt::format("SVR on {} blocks", subsample.size()), model);
  row.features = model.vocabulary().size();
  take(row);
}

TableRow Table::llvm_mca_row(const std::string& cpu, std::size_t count) const {
  count = std::min(count, examples_.size() - training_count_);
  std::vector<Bytes> blocks;
  for (const Example& example : std::span(examples_).subspan(training_count_, count))
    blocks.push_back(example.bytes);
  const McaRun run = run_llvm_mca(blocks, cpu);
  std::vector<float> predicted(examples_.size(), NAN);
  std::ranges::copy(run.cycles, predicted.begin() + training_count_);
  TableRow row = row_of(fmt::format("{} on {} test blocks", llvm_mca_name(), count), predicted);
  if (count > 0) row.nanoseconds = run.seconds * 1e9 / count;
  return row;
}

}  // namespace cyclecast::training
