#include "learn/regression/support_vectors.h"

#include <libsvm/svm.h>

#include <memory>

#include "support/error.h"

namespace cyclecast::learn {

SupportVectors fit_support_vectors(const SparseRows& rows, const SupportVectorOptions& options) {
  std::vector<svm_node> nodes;
  nodes.reserve(rows.values.size() + rows.size());
  std::vector<svm_node*> starts;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    starts.push_back(nodes.data() + nodes.size());
    for (int entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry)
      nodes.push_back({rows.columns[entry] + 1, rows.values[entry]});
    nodes.push_back({-1, 0});
  }
  std::vector<double> targets = rows.targets;
  const svm_problem problem{static_cast<int>(rows.size()), targets.data(), starts.data()};
  const svm_parameter parameters{.svm_type = options.classify ? C_SVC : EPSILON_SVR,
                                 .kernel_type = RBF,
                                 .gamma = options.gamma,
                                 .cache_size = 500,
                                 .eps = 0.01,
                                 .C = options.cost,
                                 .p = options.epsilon,
                                 .shrinking = 1};
  if (const char* error = svm_check_parameter(&problem, &parameters)) fail("libsvm: {}", error);
  svm_set_print_string_function([](const char*) {});
  const auto destroy = [](svm_model* trained) { svm_free_and_destroy_model(&trained); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameters));

  SupportVectors result{.bias = -model->rho[0]};
  for (int vector = 0; vector < model->l; ++vector) {
    result.rows.push_back(model->sv_indices[vector] - 1);
    result.coefficients.push_back(model->sv_coef[0][vector]);
  }
  return result;
}

}  // namespace cyclecast::learn
