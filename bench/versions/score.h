// Scores each way of costing a function against a table of timed versions.
#pragma once

#include <string>
#include <vector>

#include "versions/table.h"

namespace cyclecast::bench {

struct ScoreOptions {
  std::string cpu;    ///< The CPU that the table was timed on. Empty is the host.
  std::string model;  ///< A model file to score in place of that CPU's shipped model.
  std::string split = "test";
  bool runs_measure = false;
  bool skips_llvm_mca = false;
  bool by_kernel = false;
  bool prints_csv = false;  ///< Print each version's costs instead of the scores.
};

void print_scores(std::vector<Version> versions, const ScoreOptions& options);

}  // namespace cyclecast::bench
