#include "estimate/gate/selection.h"

#include <ranges>

#include "estimate/calls.h"
#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

bool matches_any(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](auto& pattern) { return flow::matches(pattern, name); });
}

}  // namespace

bool Selection::names(const std::string& name) const {
  return symbols.empty() || matches_any(symbols, name);
}

bool Selection::ignores(const std::string& name) const { return matches_any(ignored, name); }

std::vector<double> chosen_shares(const Estimate& estimate, const Selection& selection) {
  const std::vector<FunctionEstimate>& functions = estimate.functions;
  std::vector<double> chosen_calls(functions.size()), shares(functions.size());
  for (const flow::Component& component : estimate.callees_first | std::views::reverse) {
    double from_chosen = 0;
    bool is_named = false;
    for (const FunctionIndex member : component) {
      is_named |= selection.names(functions[member].name);
      from_chosen += chosen_calls[member];
    }
    const double share =
        is_named ? 1
                 : std::min(from_chosen / std::max(outside_calls(component, functions), 1.0), 1.0);
    for (const FunctionIndex member : component) {
      const FunctionEstimate& function = functions[member];
      shares[member] = selection.ignores(function.name) ? 0 : share;
      for (const Call& call : function.calls)
        if (call.callee)
          chosen_calls[*call.callee] +=
              share *
              (function.code->is_counted() ? function.code->calls * function.count_of(call) : 1);
    }
  }
  return shares;
}

}  // namespace cyclecast::estimate
