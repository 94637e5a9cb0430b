// Assembly, as compilers write it and as people paste it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "program/input/text/assembly/draft.h"
#include "program/input/text/assembly/spelling.h"

namespace cyclecast::input {

/// The state that the preceding lines have set up.
struct AssemblyState {
  const Text& text;
  Spelling spelling;
  /// An assembler's listing has the bytes, so only labels, sections and line numbers matter.
  bool bytes_given = false;

  Draft draft;
  unsigned line = 0;
  std::string section = ".text";
  std::string previous_section;
  std::vector<std::string> pushed_sections;
  std::map<std::string, std::size_t> code_sections{{".text", 0}};
  std::set<std::string> globals;
  std::map<std::string, SymbolKind> declared;
  std::map<unsigned, std::string> source_files;
  Definitions definitions;
  std::set<std::string> constants;
  std::set<std::string> macros;
  std::size_t open_repeats = 0;
  std::size_t run_length = 0;  ///< Instructions since the last label, jump or marker.
  bool syntax_declared = false;
  bool ended = false;

  bool in_code() const { return code_sections.contains(section); }
  void enter_section(std::string name, bool code);
  /// Adds a statement, if it is in code whose bytes are not given.
  void emit(Role role, std::string statement);
  void add_label(StringRef name);
  [[noreturn]] void fail(std::string_view cause) const { text.fail_at(line, cause); }
};

/// A filter reads the lines that are not assembly, and returns true for those.
using LineFilter = std::function<bool(AssemblyState& state, const Line& line)>;

/// The result refers to `text`. `dialect` is detected if it is not given. Throws Failure.
Program read_assembly(const Text& text, std::optional<Dialect> dialect,
                      const LineFilter& filter = nullptr);

/// Reads one statement, with any labels before it.
void read_statement(AssemblyState& state, StringRef written);

/// Each returns false if the statement is not one of its assembler's directives.
bool read_gnu_directive(AssemblyState& state, StringRef statement);
bool read_nasm_or_masm_directive(AssemblyState& state, StringRef statement);

/// Notes a definition by `equ` or `%define`. Returns false if it is neither.
bool read_definition(AssemblyState& state, StringRef statement);

/// Tells functions from labels and data, and points each jump at its label.
void resolve_labels(AssemblyState& state);

}  // namespace cyclecast::input
