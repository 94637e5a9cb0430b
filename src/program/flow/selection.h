// Which parts of a program the user has asked about.
#pragma once

#include <string>
#include <vector>

#include "program/flow/extents.h"
#include "program/flow/region.h"

namespace cyclecast::flow {

struct Selection {
  /// If it is not empty, it is the name of a marked region, or a name or a glob for functions.
  std::string symbol;
  /// This picks the loop around an address or, if there is none, the function.
  std::optional<std::uint64_t> address;
  bool loops_only = false;
};

struct Selected {
  std::vector<Region> regions;    ///< The user has said exactly where these begin and end.
  std::vector<Extent> functions;  ///< If there are no such regions, these are to be searched.
};

/// Marked regions win over functions, unless there is a profile. Throws Failure if the selection
/// names nothing.
Selected select(CodeFile& file, const Selection& selection);

}  // namespace cyclecast::flow
