// XGBoost trains; its trees are then copied into the flat form, which needs no library to run.
#include "learn/classifiers/xgboost.h"

#include <xgboost/c_api.h>

#include <cmath>
#include <memory>

#include "support/error.h"
#include "support/json.h"

namespace cyclecast::learn {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status == 0) return;
  const std::string_view message = XGBGetLastError();
  fail("XGBoost: {}", message.substr(0, message.find("\nStack trace")));
}

Handle matrix_of(const Samples& samples) {
  const std::string array = fmt::format(
      R"({{"data":[{},true],"shape":[{},{}],"typestr":"|u1","version":3}})",
      reinterpret_cast<std::uintptr_t>(samples.values.data()), samples.size(), samples.width);
  DMatrixHandle matrix = nullptr;
  check(XGDMatrixCreateFromDense(array.c_str(), R"({"missing":NaN,"nthread":1})", &matrix));
  Handle owner(matrix, XGDMatrixFree);
  check(XGDMatrixSetFloatInfo(matrix, "label", samples.targets.data(), samples.size()));
  check(XGDMatrixSetFloatInfo(matrix, "weight", samples.weights.data(), samples.size()));
  return owner;
}

/// Breadth first, which puts the two children of a split side by side.
void append_tree(const nlohmann::json& tree, FittedTrees& fitted) {
  std::vector<trees::Node>& nodes = fitted.ensemble.nodes;
  fitted.ensemble.roots.push_back(nodes.size());
  std::vector<int> order = {0};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto field = [&](const char* name) { return tree.at(name).at(order[i]).get<float>(); };
    const float number = field("split_conditions");
    if (field("left_children") < 0) {
      nodes.push_back({.value = number});
      continue;
    }
    // XGBoost goes left below its threshold.
    nodes.push_back(
        {.step = static_cast<std::uint32_t>(order.size() - i),
         .feature = static_cast<std::uint16_t>(field("split_indices")),
         .threshold = static_cast<std::uint8_t>(std::clamp(std::ceil(number) - 1, 0.F, 255.F))});
    fitted.gains[nodes.back().feature] += field("loss_changes");
    for (const char* side : {"left_children", "right_children"})
      order.push_back(static_cast<int>(field(side)));
  }
}

FittedTrees export_trees(BoosterHandle booster, std::size_t width, bool logistic) {
  bst_ulong size = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster, R"({"format":"json"})", &size, &text));
  const auto model = nlohmann::json::parse(text, text + size);
  FittedTrees fitted{.ensemble = {.logistic = logistic}, .gains = std::vector<double>(width)};
  for (const auto& tree : model.at("/learner/gradient_booster/model/trees"_json_pointer))
    append_tree(tree, fitted);
  // The starting score of one half is 0 as a logarithm of odds; otherwise the first tree takes it.
  const std::vector<std::uint32_t>& roots = fitted.ensemble.roots;
  const std::size_t end = roots.size() > 1 ? roots[1] : fitted.ensemble.nodes.size();
  for (trees::Node& node : std::span(fitted.ensemble.nodes).first(logistic ? 0 : end))
    if (node.is_leaf()) node.value += 0.5F;
  return fitted;
}

}  // namespace

FittedTrees fit_trees(const Samples& samples, Parameters parameters,
                      const std::function<void()>& after_round) {
  const int rounds = std::stoi(parameters.extract("rounds").mapped());
  parameters["base_score"] = "0.5";
  parameters.insert({{"tree_method", "hist"}, {"nthread", "1"}, {"validate_parameters", "1"}});
  const Handle matrix = matrix_of(samples);
  DMatrixHandle data = matrix.get();
  BoosterHandle booster = nullptr;
  check(XGBoosterCreate(&data, 1, &booster));
  const Handle owner(booster, XGBoosterFree);
  for (const auto& [name, value] : parameters)
    check(XGBoosterSetParam(booster, name.c_str(), value.c_str()));
  for (int round = 0; round < rounds; ++round) {
    check(XGBoosterUpdateOneIter(booster, round, data));
    if (after_round) after_round();
  }
  return export_trees(booster, samples.width, parameters.at("objective") == "reg:logistic");
}

}  // namespace cyclecast::learn
