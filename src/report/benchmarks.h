// What `diff` prints for several benchmarks.
#pragma once

#include "report/diffs.h"

namespace cyclecast::report {

/// One benchmark's result. It holds no code, so a large suite needs no more memory than a small
/// one.
struct Benchmark {
  std::string name;
  estimate::Outcome outcome = estimate::Outcome::no_limit;
  std::vector<std::string> grounds;
  bool is_new = false;  ///< Only the new version has it, so there is nothing to judge.
  std::optional<estimate::RunChange> run;
  Summary summary;
  std::string json;  ///< What `diff --json` gives for this one alone, if that was asked for.

  const char* result() const { return is_new ? "new" : to_string(outcome); }
};

/// Its summary has the verdict's warnings too.
Benchmark compared_benchmark(const std::string& name, const Diff& diff);
/// `reason` is a clause in lower case.
Benchmark unjudged_benchmark(const std::string& name, const std::string& reason);

struct Suite {
  /// Takes at least one, and puts the worst outcome first, and then the largest rise.
  explicit Suite(std::vector<Benchmark> all);

  /// The worst of the benchmarks'. If all of them are new, the suite cannot be judged.
  estimate::Outcome outcome() const;
  /// The clauses of the benchmarks that have that outcome, each with its name.
  std::vector<std::string> grounds() const;
  /// An example is "1 benchmark fails, 2 cannot be judged, 5 pass".
  std::string tally() const;
  /// A sentence on the outcome, and a row for each benchmark.
  Summary overview() const;

  std::vector<Benchmark> benchmarks;
};

void print_suite(const Suite& suite, std::FILE* out);
void print_suite_json(const Suite& suite, std::FILE* out);

}  // namespace cyclecast::report
