// The well-known functions that never return. The code after a call of one belongs to another path,
// and taking it for the next step would make up loops that do not exist.
#pragma once

#include <string_view>

namespace cyclecast::flow {

/// The name may be mangled or not.
bool never_returns(std::string_view name);

}  // namespace cyclecast::flow
