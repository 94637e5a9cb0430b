#pragma once

#include <array>

namespace cyclecast {

/// The environment variables that change what the plugin does. A compile that must not depend on
/// the user's shell empties them.
inline constexpr std::array plugin_variables = {"CYCLECAST_COLLECT",   "CYCLECAST_MODEL",
                                                "CYCLECAST_ALL_SITES", "CYCLECAST_SOURCES",
                                                "CYCLECAST_SKIP",      "CYCLECAST_LARGE"};

}  // namespace cyclecast
