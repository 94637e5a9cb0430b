// What the readers of assembly, disassembly and listings make: statements that LLVM can assemble,
// each with what its line said about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "program/input/program.h"
#include "program/input/text/assembly/assembler.h"
#include "program/input/text/text.h"

namespace cyclecast::input {

constexpr const char* unreadable_columns =
    "this looks like an instruction, but its columns cannot be read";

enum class Role : std::uint8_t {
  instruction,
  data,
  alignment,
  label,
  begin,
  end,
  latency,
  damage,
  other
};

struct Statement {
  unsigned line;
  Role role;
  std::string text;
  std::string name;  ///< A label, a marker's name, a jump target, a latency or a message.
  SymbolKind kind = SymbolKind::label;
  std::optional<std::uint64_t> address;  ///< As written in the input.
  std::size_t source = 0;                ///< An index in Draft::sources.
};

/// The listing shows that the statements from `first` to `last` are this many bytes together.
struct KnownLength {
  std::size_t first, last;
  std::uint64_t length;
  unsigned line;  ///< The line to report if they are not.
  enum class Kind : std::uint8_t {
    hint,      ///< It may choose an encoding, but padding may make up the rest.
    binding,   ///< Some encoding must have that length.
    unchanged  ///< The usual encoding must have it, or else `line` is an instruction that is lost.
  } kind;
};

struct Draft {
  std::vector<Statement> statements;
  std::vector<SourceLine> sources{{}};  ///< New statements belong to the last entry.
  std::vector<KnownLength> lengths;
  std::vector<std::pair<std::string, std::string>> aliases;  ///< Pairs of an alias and its target.
  Toolchain toolchain = Toolchain::gnu;
  bool has_shortest_encodings = false;
  bool has_leading_underscores = false;  ///< Mach-O puts one before every name.

  /// The reference lasts until the next addition.
  Statement& add(unsigned line, Role role, std::string text, std::string name = "");
  Statement& add_bytes(unsigned line, ByteView bytes);
  /// Adds the marker that the comment holds, if it holds one.
  void add_marker(unsigned line, StringRef comment);
  void switch_section(unsigned line, std::size_t number);
};

/// Gives the section the regions and the latencies that the draft's comments ask for.
void apply_markers(const Draft& draft, std::span<const Placement> placements, const Text& text,
                   Section& section);

/// The result refers to `text`, for its messages. Throws Failure.
Program assemble_draft(Draft draft, const Text& text);

}  // namespace cyclecast::input
