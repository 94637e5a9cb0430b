// What each function of a recorded run has cost for each chain of callers.
#pragma once

#include "estimate/function.h"

namespace cyclecast::estimate {

using ContextIndex = std::uint32_t;

struct Context {
  std::optional<ContextIndex> parent;  ///< It comes earlier in the tree.
  FunctionIndex function;
  std::string name;  ///< The function's, or the region's.
  bool is_region;    ///< It is a named region that `function` has entered.
  double calls;      ///< Without those of a recursion. For a region, its entries.
  Totals own;
  Totals whole;            ///< With all that it calls.
  double clock_reads = 0;  ///< Likewise.
  /// No caller has the same name, so that such contexts add up without counting anything twice.
  bool is_outermost = true;
  /// The recorder's tree was full, so this lacks its callees and some of its callers.
  bool is_merged = false;
};

using CallTree = std::vector<Context>;

/// `functions` must have their own cycles.
CallTree cost_contexts(std::span<const recording::Context> contexts,
                       std::span<const FunctionEstimate> functions, const Prices& prices);

struct NamedRegion {
  std::string name;
  double entries = 0;
  Totals totals;  ///< With all that it calls.
};

/// The costliest comes first.
std::vector<NamedRegion> named_regions(const CallTree& tree);

}  // namespace cyclecast::estimate
