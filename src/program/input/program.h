// What every reader of code produces. The types belong to flow, which finds the regions in them.
#pragma once

#include "program/flow/program.h"

namespace cyclecast::input {

using flow::MarkedRange;
using flow::Origin;
using flow::Program;
using flow::Section;
using flow::SourceLine;
using flow::Symbol;
using flow::SymbolKind;

}  // namespace cyclecast::input
