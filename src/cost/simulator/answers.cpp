// The answers of a CpuModel, at its two speeds.
#include "cost/bounds/fast_model.h"
#include "cost/simulator/simulator.h"
#include "cost/simulator/workspace.h"

namespace cyclecast::cost {
namespace {

template <class Answer>
auto answer_from_analysis(const Query& query, const CpuModel& cpu, Workspace& workspace,
                          Answer answer) noexcept
    -> Result<decltype(answer(std::declval<Analysis&>()))> {
  Analysis analysis;
  const Error error = analyse(query, cpu, static_cast<CoreWorkspace&>(workspace), analysis);
  if (error != Error{}) return error;
  return answer(analysis);
}

}  // namespace

std::unique_ptr<Workspace> CpuModel::new_workspace() const {
  return std::make_unique_for_overwrite<CoreWorkspace>();
}

Result<Prediction> CpuModel::predict(const Query& query, Workspace& workspace) const noexcept {
  return answer_from_analysis(query, *this, workspace,
                              [](const Analysis& analysis) { return analysis.prediction; });
}

Result<float> CpuModel::search_cost(const Query& query, Workspace& workspace) const noexcept {
  return answer_from_analysis(query, *this, workspace, search_cost_of);
}

Result<Prediction> CpuModel::simulate(const Query& query, Workspace& workspace) const noexcept {
  return answer_from_analysis(query, *this, workspace, [&](Analysis& analysis) {
    if (simulates())
      analysis.prediction.cycles =
          cost::simulate(analysis, *this, parameters, static_cast<CoreWorkspace&>(workspace));
    return analysis.prediction;
  });
}

}  // namespace cyclecast::cost
