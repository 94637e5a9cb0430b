// Reads ELF files, for callers that need only that format.
#pragma once

#include <string>
#include <string_view>

#include "program/input/program.h"

namespace cyclecast::input {

/// Returns the code sections of an x86-64 object, executable or shared library. They point into
/// `contents`. Throws Failure, naming `file`, if it is damaged or for another architecture.
Program read_elf(std::string_view contents, const std::string& file);

/// Whether an ELF file is an executable or a library, and not an object file.
bool is_linked(std::string_view contents);

/// Whether it is an object file from gcc -flto, which holds only the compiler's own form of the
/// code.
bool is_gcc_bytecode(std::string_view contents);

}  // namespace cyclecast::input
