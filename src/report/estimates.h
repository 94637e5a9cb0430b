// What `estimate` and `diff` print.
#pragma once

#include <cstdio>

#include "estimate/diff.h"

namespace cyclecast::report {

using Functions = std::span<const estimate::Function* const>;

/// The CPU, the model's source and the frequencies' source.
std::string estimate_basis(const estimate::Estimate& estimate);
/// Such as "loop at sum.c:12: 4.00 cycles per iteration, bottleneck: ports, 20 trips (assumed)".
std::string loop_summary(const estimate::Function& function, const estimate::Loop& loop);
/// `part` of `whole` in percent, and 0 of nothing.
double percent_of(double part, double whole);

void print_estimate(const estimate::Estimate& estimate, Functions functions, std::FILE* out);
void print_estimate_json(const estimate::Estimate& estimate, Functions functions, std::FILE* out);

struct Diff {
  const estimate::Estimate& before;
  const estimate::Estimate& after;
  std::vector<estimate::Change> changes;
};

/// "added", "removed", "not estimated", "slower", "faster" or "unchanged".
const char* status_of(const estimate::Change& change);
std::string diff_basis(const Diff& diff);

void print_diff(const Diff& diff, std::FILE* out);
void print_diff_json(const Diff& diff, std::FILE* out);

}  // namespace cyclecast::report
