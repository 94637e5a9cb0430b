#pragma once

#include <set>
#include <string>

#include "tables/cores.h"
#include "tables/scheduling.h"

namespace cyclecast::tables {

/// The rows of models/llvm/cpus.tsv. Of a CPU's features, only those in `needed` are listed.
std::string cpu_rows(std::span<const LlvmCpu> cpus, std::span<const Core> cores,
                     const std::set<std::string, std::less<>>& needed);

}  // namespace cyclecast::tables
