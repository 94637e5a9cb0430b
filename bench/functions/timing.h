// Loads and times what bench/functions/build makes.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cyclecast::bench {

using Thunk = void (*)();

/// Loads the library and sets it up. Returns what calls each of its functions, by their names.
std::map<std::string, Thunk> load_cases(const std::string& library);

/// The median cycles of one call of each. They take turns, so that noise hits all alike.
std::vector<double> time_calls(const std::vector<Thunk>& thunks);

}  // namespace cyclecast::bench
