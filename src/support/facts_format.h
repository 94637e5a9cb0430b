// The constants of the loop metadata section, shared by the plugin, which writes it, and the
// command, which reads it. docs/formats.md describes the section.
#pragma once

#include <cstdint>
#include <string_view>

namespace cyclecast::facts_format {

constexpr std::string_view section = ".cyclecast.facts";
constexpr std::string_view name = "cyclecast-facts";
constexpr int version = 1;

/// The back end copies and moves blocks, but each instruction keeps its place in the line table. So
/// the discriminator there says which metadata belongs to it: its high bits are the function's tag,
/// and these low bits are the number of the innermost loop around it, counted from 1.
constexpr unsigned loop_bits = 12;
constexpr std::uint32_t most_loops = (1U << loop_bits) - 1;
/// This bit of a tag sets such a discriminator apart from those that LLVM writes.
constexpr std::uint32_t tag_marker = 1U << 31;

/// Code without debug information is given lines in this file, so that it has a line table.
constexpr std::string_view no_source = "<no source>";

}  // namespace cyclecast::facts_format
