// The phrases that the reports of `estimate` and `diff` share.
#pragma once

#include "estimate/estimate.h"
#include "estimate/parts.h"
#include "estimate/run.h"

namespace cyclecast::report {

using estimate::cycle_parts;
using estimate::Part;

/// An example is "core 20%, memory 80%". A part that would read 0% is left out.
std::string split_text(const estimate::Cycles& cycles);
/// An example is "Memory: Scattered loads miss the cache."
std::string advice_text(const estimate::Advice& advice);

/// Names the CPU, the model's source and the frequencies' source.
std::string estimate_basis(const estimate::Estimate& estimate);

/// An example is "memcpy [libc.so.6]".
std::string name_and_object(const estimate::FunctionEstimate& function);
/// Returns the cycles per call, or "-" if there are none.
std::string cycles_cell(const estimate::FunctionEstimate* function);
/// Returns " (a guess)" if the function's cycles per call are one, and else "".
const char* guess_label(const estimate::FunctionEstimate& function);
/// The core's bottleneck, unless a recording shows that the loop loses more to something else.
std::string_view bottleneck_of(const estimate::LoopEstimate& loop, Bottleneck of_core);
/// An example is "loop at a.c:12: 4.00 cycles per iteration, bottleneck: ports, 20 trips
/// (assumed)".
std::string loop_summary(const estimate::LoopEstimate& loop);

}  // namespace cyclecast::report
