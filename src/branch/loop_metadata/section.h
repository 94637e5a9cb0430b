// Writes the section of facts, which docs/formats.md describes.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "branch/loop_metadata/source_loops.h"

namespace cyclecast::loop_metadata {

/// Adds the section of facts to an optimized module, and tags its instructions. `source_loops` has
/// those of each function, by its name. `is_predicted` says whether the plugin wrote the weights.
void write_section(llvm::Module& module, const llvm::StringMap<SourceLoops>& source_loops,
                   bool is_predicted);

}  // namespace cyclecast::loop_metadata
