// Turns the symbols of C++, Rust and Visual C++ into the names that their authors wrote.
#pragma once

#include <string>
#include <string_view>

namespace cyclecast::flow {

/// Returns the name itself if it is not mangled.
std::string demangled(std::string_view name);

/// Returns a demangled name without its parameters, its version and the suffix of a clone.
std::string_view without_parameters(std::string_view name);

/// Returns `text` without the bracketed group that it ends in, if it ends in one.
std::string_view without_last_group(std::string_view text, char open, char close);

/// Whether `wanted` is this demangled name: in full, mangled, or without parameters or namespaces.
bool answers_to(std::string_view name, std::string_view wanted);

/// Whether the name answers to the pattern, or matches it with the shell's wildcards.
bool matches(const std::string& pattern, const std::string& name);

}  // namespace cyclecast::flow
