// LLVM's assembler, telling where each statement's bytes went.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/hex.h"

namespace cyclecast::input {

struct Placement {
  std::size_t offset;
  std::size_t statement;
};

struct AssembledSection {
  Bytes bytes;
  std::uint64_t alignment = 1;
  std::vector<Placement> placements;  ///< Ascending. A repeated statement has several.
};

struct Assembled {
  std::vector<AssembledSection> sections;
  std::optional<std::size_t> bad_statement;  ///< If there is one, there are no sections.
  std::string cause;
};

/// Which assembler to imitate where x86 allows several encodings.
enum class Toolchain : std::uint8_t { gnu, llvm };

/// Each statement is one line. Besides LLVM's directives there is `.repeats COUNT`, which must be
/// the statement before each .rept or .irp, so that its size can be checked.
Assembled assemble(std::span<const std::string_view> statements, Toolchain toolchain);

}  // namespace cyclecast::input
