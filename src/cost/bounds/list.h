// Every bound, in the order of Bottleneck. Its name shows in every report.
#pragma once

#include "cost/bounds/chains.h"
#include "cost/bounds/front_end.h"
#include "cost/bounds/memory.h"
#include "cost/bounds/ports.h"

namespace cyclecast::cost {

/// What is known of a block by the time that its bounds are worked out.
struct Facts {
  const Renamed& renamed;
  const Memory& memory;
  const Chains& chains;
  const CpuModel& cpu;
  const Parameters& core;
};

struct NamedBound {
  const char* name;
  /// Returns the cycles per iteration if only this limited the block, or 0 if it does not apply.
  float (*cycles)(const Facts&);
};

// clang-format off
inline constexpr std::array all_bounds = std::to_array<NamedBound>({
    {"predecode", [](const Facts& it) { return predecode_bound(it.renamed, it.core); }},
    {"decode", [](const Facts& it) { return decode_bound(it.renamed, it.core); }},
    {"op cache", [](const Facts& it) { return op_cache_bound(it.renamed, it.core); }},
    {"branches", [](const Facts& it) { return branch_bound(it.renamed, it.core); }},
    {"rename", [](const Facts& it) { return rename_bound(it.renamed, it.core); }},
    {"ports", [](const Facts& it) { return port_bound(it.renamed, it.cpu); }},
    {"stores", [](const Facts& it) { return store_bound(it.memory, it.core); }},
    {"store forwarding", [](const Facts& it) { return forwarding_bound(it.memory, it.core); }},
    {"dependences", [](const Facts& it) { return dependence_bound(it.renamed, it.chains, it.core); }},
    {"window", [](const Facts& it) { return window_bound(it.renamed, it.chains, it.core); }},
});
// clang-format on
static_assert(all_bounds.size() == static_cast<std::size_t>(Bottleneck::unknown));

}  // namespace cyclecast::cost
