// Finds the functions that a user means by a name or a glob.
#pragma once

#include <vector>

#include "program/flow/program.h"

namespace cyclecast::flow {

struct FoundSymbol {
  const Section* section;
  const Symbol* symbol;
};

/// Returns the symbols that `wanted` names best: in full (mangled or not), else without parameters,
/// else without namespaces, else as a glob. Throws Failure, naming `file` and the nearest name, if
/// there is none.
std::vector<FoundSymbol> find_symbols(const Program& program, std::string_view wanted,
                                      std::string_view file);

}  // namespace cyclecast::flow
