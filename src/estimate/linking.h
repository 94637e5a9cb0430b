// Sends each call to the function that a linker would choose.
#pragma once

#include <set>

#include "estimate/read/build.h"
#include "program/flow/components.h"

namespace cyclecast::estimate {

/// The functions of a build are numbered through all its modules, in order.
using FunctionIndex = std::uint32_t;

struct Call {
  flow::BlockIndex block;
  const flow::Call* code;
  std::optional<FunctionIndex> callee;
  bool is_recursive = false;
  std::string note;  ///< It says so if the choice of the callee is ambiguous.
};

struct CallGraph {
  std::vector<std::vector<Call>> calls;  ///< They are listed by their caller.
  /// Functions that call each other in a cycle share a component.
  std::vector<flow::Component> callees_first;
};

CallGraph link_calls(const Build& build);

}  // namespace cyclecast::estimate
