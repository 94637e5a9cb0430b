// The two learners that compare a branch with stored ones: nearest neighbours and the SVM.
#include <array>
#include <cmath>

#include "branch/training/kind.h"
#include "learn/classifiers/neighbours.h"
#include "learn/classifiers/svm.h"
#include "support/error.h"

namespace cyclecast::branches {
namespace {

learn::Samples queries_of(const BranchTable& table) {
  const std::vector<float> unknown(table.records.size());
  return {table.feature_names.size(), table.values, unknown, unknown};
}

Fitted fit_neighbours(const BranchTable& table, const learn::Parameters& parameters,
                      const FitOptions&) {
  const float count = std::ceil(positive_parameter(parameters, "k"));
  return {learn::exemplar_bytes(learn::Exemplars::of(direction_samples(table)), {count})};
}

BranchPredictor load_neighbours(std::string_view payload, std::size_t width) {
  std::array<float, 1> count{};
  learn::Exemplars exemplars = learn::parse_exemplars(payload, width, count);
  if (count[0] < 1 || count[0] > 1e9F) fail("its number of neighbours is out of range");
  return [exemplars = std::move(exemplars), count](const BranchTable& table) {
    return learn::vote_of_neighbours(exemplars, count[0], queries_of(table));
  };
}

Fitted fit_machine(const BranchTable& table, const learn::Parameters& parameters,
                   const FitOptions&) {
  const learn::Svm svm =
      learn::fit_svm(direction_samples(table),
                     {.rows = static_cast<std::size_t>(1 + positive_parameter(parameters, "rows")),
                      .cost = positive_parameter(parameters, "cost"),
                      .gamma = positive_parameter(parameters, "gamma")});
  return {learn::exemplar_bytes(svm.vectors, {svm.gamma, svm.bias})};
}

BranchPredictor load_machine(std::string_view payload, std::size_t width) {
  std::array<float, 2> settings{};
  learn::Exemplars vectors = learn::parse_exemplars(payload, width, settings);
  if (settings[0] <= 0) fail("its kernel is out of range");
  return [svm = learn::Svm{std::move(vectors), settings[0], settings[1]}](
             const BranchTable& table) { return learn::classify(svm, queries_of(table)); };
}

}  // namespace

std::vector<Kind> exemplar_kinds() {
  return {{.name = "knn",
           .defaults = {{"k", "25"}},
           .tuned = "k",
           .candidates = {"25", "9", "75"},
           .fit = fit_neighbours,
           .load = load_neighbours},
          {.name = "svm",
           .defaults = {{"rows", "6000"}, {"cost", "1"}, {"gamma", "1"}},
           .tuned = "cost",
           .candidates = {"1", "4"},
           .fit = fit_machine,
           .load = load_machine}};
}

}  // namespace cyclecast::branches
