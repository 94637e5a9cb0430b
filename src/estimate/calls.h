// Adds the cycles of each function's callees to its own.
#pragma once

#include "estimate/function.h"

namespace cyclecast::estimate {

using AllFunctions = std::span<const FunctionEstimate>;

/// Has an entry for each member. Their other callees must already have theirs.
std::vector<WithCallees> add_callees(const flow::Component& component, AllFunctions functions);

/// How often a counted run calls the component's members from outside it.
double outside_calls(const flow::Component& component, AllFunctions functions);

/// Returns the callee's name if the call's cost is not known, and "" if it is or if the call does
/// not return.
std::string unknown_callee(const Call& call, const FunctionEstimate& caller,
                           AllFunctions functions);

/// Returns sentences on the calls that the function's cycles leave out.
std::vector<std::string> notes_on_calls(const FunctionEstimate& function, AllFunctions functions);

/// An example is "a, b, c, d, e and 2 more".
std::string first_few(const std::set<std::string>& names);

}  // namespace cyclecast::estimate
