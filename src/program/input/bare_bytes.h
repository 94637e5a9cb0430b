// Machine code that comes with no names, addresses or lines: hex and raw bytes.
#pragma once

#include "program/input/program.h"

namespace cyclecast::input {

/// Makes a program that is one block. Throws Failure, naming `file`, if there are no bytes.
Program bare_program(Bytes bytes, const std::string& file);

}  // namespace cyclecast::input
