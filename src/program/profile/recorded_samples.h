// Lays a sampled profile over the code of a recording of the same program.
#pragma once

#include "program/profile/profile.h"

namespace cyclecast::profile {

/// The samples outside the kernel. The shares of them add up to 1.
struct RecordedSamples {
  std::size_t count = 0;
  /// What they stand for, if their event and their periods say so.
  std::optional<double> cycles;
  std::optional<double> seconds;
  /// The shares, by the recording's functions and their blocks.
  std::vector<std::vector<double>> blocks;
  /// The shares of the code that did not run in the recording, by its function's or file's name.
  std::map<std::string, double> unrecorded;
};

/// Reads the files that the profile names. Throws Failure if one of them is another build than was
/// recorded or profiled, or if the profile is of another program.
RecordedSamples place_samples(const Profile& profile, const flow::Module& recorded);

}  // namespace cyclecast::profile
