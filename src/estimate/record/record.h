// Runs a program under the recorder, which is the valgrind tool in tools/recorder.
#pragma once

#include <string>
#include <vector>

#include "program/recording/recording.h"

namespace cyclecast::recording {

/// Runs the program with this process's standard streams, and adds up the counts of its threads and
/// child processes. Throws Failure if it cannot be run, or if a signal ends it, but not for its
/// exit status.
Recording record_run(const std::vector<std::string>& arguments);

}  // namespace cyclecast::recording
