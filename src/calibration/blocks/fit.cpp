// Coordinate search on the simulator itself, which has no gradient. Most parameters affect few
// blocks, so two extreme values first find those blocks, and the other values are tried on them
// alone. The best is kept if it gains more than chance would.
#include "calibration/blocks/fit.h"

#include <cmath>
#include <map>
#include <random>
#include <ranges>

#include "support/progress.h"
#include "x86/forms.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using cost::ParameterInfo;

/// A parameter is judged on at most this many blocks that it touches, among the first of all.
constexpr std::size_t most_touched = 1200;
constexpr std::size_t most_searched = 8000;
constexpr double least_gain = 0.1;
/// An error in the ratio of two versions counts this many times as much as one in a block's cycles.
constexpr double weight_of_ratio = 2;

/// One block, or the versions of one.
struct Case {
  std::span<const Example> examples;
  double loss = 0;
  int loss_is_of = -1;  ///< The number of changes that the model had when `loss` was found.
};

/// The model assumes that no instruction needs a microcode assist. x87 code does if it meets an
/// empty register or a denormal, and a masked move if its mask hides a page that is not mapped.
bool may_need_assists(const Example& example) {
  return std::ranges::any_of(example.block, [](const x86::Instruction& instruction) {
    return instruction.has(x86::uses_x87) ||
           x86::forms()[instruction.form].name.find("maskmov") != std::string_view::npos;
  });
}

/// In ascending order.
std::vector<float> values_near(float value, const ParameterInfo& parameter) {
  std::vector<float> values = {value / 2, value * 2};
  if (parameter.kind != ParameterInfo::power_of_two)
    values.insert(values.end(), {value - 1, value + 1, value * 0.8F, value * 1.25F});
  if (parameter.kind == ParameterInfo::real)
    values.insert(values.end(), {value * 0.93F, value * 1.07F, value + 0.25F});
  if (parameter.kind != ParameterInfo::power_of_two && value == 0) values.push_back(4);
  const float steps = parameter.kind == ParameterInfo::real ? 100 : 1;
  for (float& near : values)
    near = std::clamp(std::round(near * steps) / steps, parameter.least, parameter.most);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  std::erase(values, value);
  return values;
}

/// What was measured is kept. So is what the vendor documents, unless it is another core's.
bool may_move(const ParameterInfo& parameter, const CpuModel& cpu) {
  const auto layer = cpu.parameter_layers.find(parameter.name);
  if (layer != cpu.parameter_layers.end() && layer->second == Layer::measured) return false;
  const bool is_borrowed = !cpu.identity.note.empty();
  return parameter.origin == ParameterInfo::estimate ||
         (parameter.origin == ParameterInfo::documented && is_borrowed);
}

class Fitter {
 public:
  Fitter(CpuModel start, const Examples& examples, const FitOptions& options)
      : cpu_(std::move(start)), options_(options), workspace_(cpu_.new_workspace()) {
    for (const Example& example : examples)
      if (!may_need_assists(example)) cases_.push_back({{&example, 1}});
    for (const Examples& versions : options.versions) cases_.push_back({versions});
    std::ranges::shuffle(cases_, std::mt19937(1));
    cases_.resize(std::min(cases_.size(), most_searched));
  }

  CpuModel run() {
    std::vector<ParameterInfo> open;
    for (const ParameterInfo& parameter : cost::all_parameters())
      if (may_move(parameter, cpu_)) open.push_back(parameter);
    Progress progress("Fitting", options_.sweeps);
    for (int sweep = 0; sweep < options_.sweeps && !open.empty(); ++sweep) {
      // Several parameters can each make up for a wrong one. The one that gains most goes first.
      std::multimap<double, ParameterInfo, std::greater<>> by_gain;
      for (const ParameterInfo& parameter : open)
        if (const double gained = best_value(parameter, most_touched / 4).second; gained > 0)
          by_gain.emplace(gained, parameter);
      open.clear();
      for (const ParameterInfo& parameter : std::views::values(by_gain)) {
        open.push_back(parameter);
        if (const auto [value, gained] = best_value(parameter, most_touched); gained > 0)
          keep(parameter, value);
        else
          open.pop_back();
      }
      progress.advance();
    }
    return cpu_;
  }

 private:
  /// The relative errors, damped where they are large so that an outlier cannot skew a parameter.
  double loss_of(const Case& one) const {
    const auto damped = [](double error) { return error <= 1 ? error : 1 + std::log(error); };
    double loss = 0;
    double first_ratio = 0;
    for (const Example& example : one.examples) {
      const double ratio =
          cpu_.simulate({example.block, example.mode}, *workspace_)->cycles / example.cycles;
      if (first_ratio == 0) first_ratio = ratio;
      loss +=
          damped(std::abs(ratio - 1)) + weight_of_ratio * damped(std::abs(ratio / first_ratio - 1));
    }
    return loss * one.examples.back().weight / std::sqrt(one.examples.size());
  }

  /// How much better the case is predicted with this value than with the one that was last kept.
  double change_with(float& parameter, float value, Case& one) {
    if (std::exchange(one.loss_is_of, changes_) != changes_) one.loss = loss_of(one);
    const float old = std::exchange(parameter, value);
    const double change = one.loss - loss_of(one);
    parameter = old;
    return change;
  }

  /// The nearby value that gains most, and that gain minus a margin for chance, or 0.
  std::pair<float, double> best_value(const ParameterInfo& info, std::size_t wanted) {
    float& parameter = cpu_.parameters.*info.member;
    const std::vector<float> values = values_near(parameter, info);
    const auto has_time = [&] { return std::chrono::steady_clock::now() < options_.deadline; };
    const std::size_t searched = std::min(cases_.size(), most_searched * wanted / most_touched);
    std::vector<Case*> touched;
    for (Case& one : std::span(cases_).first(searched)) {
      if (touched.size() == wanted || values.empty() || !has_time()) break;
      if (change_with(parameter, values.back(), one) != 0 ||
          (values.front() < parameter && change_with(parameter, values.front(), one) != 0))
        touched.push_back(&one);
    }

    std::pair<float, double> best = {parameter, 0};
    for (const float value : values) {
      double sum = 0;
      double squares = 0;
      for (Case* one : touched) {
        if (!has_time()) return best;
        const double change = change_with(parameter, value, *one);
        sum += change;
        squares += change * change;
        if (sum < 0 && sum * sum > 6 * squares) break;  // The change is plainly bad.
      }
      const double gain =
          (sum - std::sqrt(squares) - least_gain) * cases_.size() /
          static_cast<double>(touched.empty() ? 1 : touched.back() - cases_.data() + 1);
      if (gain > best.second) best = {value, gain};
    }
    return best;
  }

  void keep(const ParameterInfo& parameter, float value) {
    cpu_.parameters.*parameter.member = value;
    cpu_.parameter_layers[std::string(parameter.name)] = Layer::fitted;
    ++changes_;
  }

  CpuModel cpu_;
  const FitOptions& options_;
  std::unique_ptr<cost::Workspace> workspace_;
  std::vector<Case> cases_;
  int changes_ = 0;
};

}  // namespace

cost::CpuModel fit(const cost::CpuModel& start, const Examples& examples,
                   const FitOptions& options) {
  return Fitter(start, examples, options).run();
}

}  // namespace cyclecast::training
