// Turns a calibration into the model that is shipped for its core.
#pragma once

#include <string>

namespace cyclecast::tables {

/// Writes the model under FOLDER/calibrated, and returns its path. It is named for the CPU's core,
/// or for the CPU if that only borrows a core. Throws Failure if `path` is not a calibration.
std::string ship_calibration(const std::string& path, const std::string& folder);

}  // namespace cyclecast::tables
