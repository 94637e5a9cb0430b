// Finds the code that a real CPU may run, but that a program under valgrind never chooses.
#pragma once

#include <functional>

#include "program/recording/code_map.h"
#include "program/recording/recording.h"

namespace cyclecast::recording {

/// Appends the file's functions that have an instruction of a hidden extension that has not run.
void add_hidden_code(MappedObject& file, const std::function<bool(Address)>& has_run,
                     std::vector<HiddenCode>& found);

}  // namespace cyclecast::recording
