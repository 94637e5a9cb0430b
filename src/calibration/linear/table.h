// Table 1 of Rahmati, Su and Wilson's report: every model's error on the same four sets of blocks.
#pragma once

#include <functional>

#include "calibration/blocks/scores.h"
#include "calibration/linear/fit.h"

namespace cyclecast::training {

struct TableRow {
  std::string name;
  std::optional<std::size_t> features;
  Scores training;
  Scores test;
  Scores one_line;                    ///< The test blocks of one instruction.
  Scores low_variance;                ///< The test blocks with no form above the default threshold.
  std::optional<double> nanoseconds;  ///< Per prediction of a decoded block that is in the cache.
  std::vector<learn::Convergence> solves;
  std::vector<float> predicted;  ///< For the test set.
};

class Table {
 public:
  /// The first `training_count` examples are those to train on. They must outlive the table.
  Table(const Examples& examples, std::size_t training_count);

  ExampleSpan training_set() const { return std::span(examples_).first(training_count_); }
  const FormVariances& variances() const { return variances_; }

  TableRow row_of(std::string name, const cost::CostModel& model) const;
  /// Trains each of the paper's models, and those that it proposes, and hands over their rows.
  void add_cheap_models(const std::function<void(TableRow)>& take) const;
  /// On the first `count` blocks of the test set.
  TableRow llvm_mca_row(const std::string& cpu, std::size_t count) const;

 private:
  TableRow row_of(std::string name, const std::vector<float>& predicted) const;

  const Examples& examples_;
  std::size_t training_count_;
  FormVariances variances_;
  std::vector<bool> low_variance_;
};

}  // namespace cyclecast::training
