// Times a program's versions. They run one after another: side by side they would evict each
// other's data, and the edits under test change how the caches are used.
#pragma once

#include "gate/trial.h"

namespace cyclecast::bench {

/// Leaves every run's time in times.json.
void time_versions(const Trial& trial);

struct Time {
  double cycles;  ///< In the program and in the kernel.
  double user_cycles;
};

/// By each version's name. It is the geometric mean over the layouts of the quickest run of each.
std::map<std::string, Time> read_times(const Trial& trial);

}  // namespace cyclecast::bench
