#pragma once

#include "support/stored_file.h"

namespace cyclecast::corpus {

/// The file in a collected folder that gives its program's package, family, area and language.
constexpr const char* program_file_name = "program.json";
constexpr StoredFormat program_format{"cyclecast-program", 1};

}  // namespace cyclecast::corpus
