// Every solve finds a correction to the coefficients so far. The static model comes first: it
// weighs the paths, and it is what the other models fall back on where the data says nothing.
//
// In stages, the features of the lowest variance class are fitted to the blocks that have no other,
// and those of each higher class to what the lower ones leave of their blocks' cycles.
//
// A maximum of two sums is fitted by turns: each block goes to the sum that is now the larger, and
// each sum is fitted to its own blocks.
#include "calibration/linear/fit.h"

#include <algorithm>
#include <memory>

#include "support/error.h"
#include "x86/forms.h"

namespace cyclecast::training {
namespace {

using cost::linear::Extra;

/// In squared cycles. Keeps a block of steady forms from getting all the weight.
constexpr double least_variance = 0.01;
constexpr float least_path_weight = 0.01F;

class Fitter {
 public:
  Fitter(ExampleSpan examples, const LinearOptions& options)
      : examples_(examples), options_(options), variances_(examples) {
    if (variances_.empty() &&
        (!options.thresholds.empty() || options.weighting == Weighting::variance))
      fail("variances come from one-instruction programs, and no form has two in the training set");
    model_.features.vocabulary = vocabulary_of(examples);
    if (options.extra == Extra::pairs && forms() > cost::linear::most_paired_forms)
      fail("the data has {} forms, and pairs can be counted for at most {}", forms(),
           cost::linear::most_paired_forms);
    model_.fallback = fallback_cycles(examples);
    model_.coefficients.resize(forms());
    assign_stages();
  }

  LinearFit run() {
    solve_in_stages();
    if (options_.extra != Extra::none) {
      add_extra_features();
      for (int fit = 0; fit <= options_.refits; ++fit) {
        if (model_.features.weighs_paths()) weigh_paths();
        solve_in_stages();
      }
    }
    return {std::move(model_), std::move(solves_)};
  }

 private:
  std::size_t forms() const { return model_.features.vocabulary.size(); }
  std::size_t number_of(const x86::Instruction& instruction) const {
    return model_.features.vocabulary.number_of(instruction.form);
  }

  /// A form that only occurs beside forms of a higher class has to wait for their stage.
  void assign_stages() {
    form_stages_.assign(forms(), static_cast<int>(options_.thresholds.size()));
    for (const Example& example : examples_) {
      const int stage =
          block_stages_.emplace_back(variances_.class_of(example.block, options_.thresholds));
      for (const x86::Instruction& instruction : example.block)
        form_stages_[number_of(instruction)] =
            std::min(form_stages_[number_of(instruction)], stage);
    }
    first_stage_ = std::ranges::min(form_stages_);
  }

  int stage_of(std::size_t feature) const {
    if (feature < forms()) return form_stages_[feature];
    const std::size_t extra = feature - forms();
    if (options_.extra == Extra::pairs)
      return std::max(form_stages_[extra / forms()], form_stages_[extra % forms()]);
    return options_.extra == Extra::path_counts ? form_stages_[extra] : first_stage_;
  }

  void add_extra_features() {
    model_.features.extra = options_.extra;
    model_.features.edges = options_.edges;
    model_.features.carried = options_.carried;
    model_.takes_maximum = options_.takes_maximum;
    model_.coefficients.resize(model_.features.size());
    if (options_.extra == Extra::pairs) count_pairs();
    // An instruction costs more on a chain than it does on average.
    for (std::size_t form = 0; options_.takes_maximum && form < forms(); ++form)
      model_.coefficients[forms() + form] = 2 * model_.coefficients[form];
  }

  void count_pairs() {
    pair_counts_.resize(model_.features.size());
    for (const Example& example : examples_)
      model_.features.for_each_extra(example.block, *scratch_, [&](std::size_t pair, float) {
        pair_counts_[pair] += pair_counts_[pair] < options_.least_pair_count;
      });
  }

  bool is_rare_pair(std::size_t feature) const {
    return feature >= forms() && !pair_counts_.empty() &&
           pair_counts_[feature] < options_.least_pair_count;
  }

  /// By what an instruction costs when it is on the path.
  void weigh_paths() {
    cost::linear::Features& features = model_.features;
    features.path_weights.assign(x86::forms().size(), model_.fallback);
    for (std::size_t form = 0; form < forms(); ++form) {
      float weight = model_.takes_maximum ? 0 : model_.coefficients[form];
      if (features.extra == Extra::path_counts) weight += model_.coefficients[forms() + form];
      features.path_weights[features.vocabulary.forms()[form]] =
          std::max(weight, least_path_weight);
    }
  }

  double weight_of(const Example& example) const {
    switch (options_.weighting) {
      case Weighting::variance: return 1 / (least_variance + variances_.variance_of(example.block));
      case Weighting::relative: return 1 / (double{example.cycles} * example.cycles);
      default: return 1;
    }
  }

  void add_row(const Example& example, int stage, learn::SparseRows& rows) {
    entries_.clear();
    std::array<double, 2> sums{};
    const auto emit = [&](std::size_t feature, float value) {
      entries_.emplace_back(feature, value);
      sums[feature >= forms()] += double{model_.coefficients[feature]} * value;
    };
    for (const x86::Instruction& instruction : example.block) emit(number_of(instruction), 1);
    model_.features.for_each_extra(example.block, *scratch_, emit);

    const bool extra_is_larger = sums[1] > sums[0];
    for (const auto& [feature, value] : entries_)
      if (!is_rare_pair(feature) && stage_of(feature) == stage &&
          (!model_.takes_maximum || (feature >= forms()) == extra_is_larger))
        rows.add(feature, value);
    const double fitted = model_.takes_maximum ? sums[extra_is_larger] : sums[0] + sums[1];
    rows.end_row(example.cycles - fitted, weight_of(example));
  }

  void solve_in_stages() {
    for (int stage = 0; stage <= std::ssize(options_.thresholds); ++stage) {
      learn::SparseRows rows;
      for (std::size_t index = 0; index < examples_.size(); ++index)
        if (block_stages_[index] == stage) add_row(examples_[index], stage, rows);
      const learn::Solution correction = solve_least_squares(std::move(rows), options_.solver);
      for (std::size_t place = 0; place < correction.columns.size(); ++place)
        model_.coefficients[correction.columns[place]] += correction.coefficients[place];
      solves_.push_back(correction.convergence);
    }
  }

  ExampleSpan examples_;
  const LinearOptions& options_;
  FormVariances variances_;
  std::vector<int> block_stages_;
  std::vector<int> form_stages_;
  std::vector<std::uint8_t> pair_counts_;  ///< By feature, up to the least that is needed.
  int first_stage_ = 0;
  cost::linear::LinearModel model_;
  std::vector<learn::Convergence> solves_;
  std::unique_ptr<cost::linear::Scratch> scratch_ =
      std::make_unique_for_overwrite<cost::linear::Scratch>();
  std::vector<std::pair<std::size_t, float>> entries_;
};

}  // namespace

LinearFit fit_linear(ExampleSpan examples, const LinearOptions& options) {
  return Fitter(examples, options).run();
}

}  // namespace cyclecast::training
