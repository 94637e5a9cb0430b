#pragma once

#include <string>
#include <string_view>

#include "input/program.h"

namespace cyclecast::input {

/// The code sections of an x86-64 object, executable or shared library. They point into
/// `contents`. Throws Failure, naming `file`, if it is damaged or for another architecture.
Program read_elf(std::string_view contents, const std::string& file);

}  // namespace cyclecast::input
