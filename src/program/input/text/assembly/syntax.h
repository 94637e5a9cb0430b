// The parts of a line of assembly, and which dialect it is in.
#pragma once

#include <Zydis/Register.h>

#include <optional>
#include <string>
#include <vector>

#include "program/input/text/text.h"

namespace cyclecast::input {

enum class Dialect : std::uint8_t { att, intel, nasm, masm };

/// The word may be in any dialect or case, with or without an AT&T suffix. Prefixes count.
bool is_mnemonic(StringRef word);
bool is_prefix(StringRef word);
bool is_register(StringRef word);
/// Returns ZYDIS_REGISTER_NONE if the word names none.
ZydisRegister register_named(StringRef word);
/// Returns the 32-bit half of a 64-bit register, or "".
std::string low_half(StringRef name);
bool is_name_character(char c);

/// Whether it starts with a mnemonic and goes on as an instruction would, not as prose or C.
bool looks_like_instruction(StringRef text);

/// Whether any of the first lines is an instruction or a list of bytes.
bool looks_like_assembly(const Text& text);

/// Returns AT&T or Intel, if the operands show it.
std::optional<Dialect> dialect_of_instruction(StringRef text);

/// Returns the dialect of a file that has no directive to say.
Dialect dialect_of(const Text& text);

std::string dialect_directive(Dialect dialect);

struct InstructionText {
  StringRef prefixes;    ///< They include the blank after them.
  std::string mnemonic;  ///< In lower case.
  StringRef operands;

  explicit InstructionText(StringRef text);
  bool is_call() const { return StringRef(mnemonic).starts_with("call"); }
  bool is_jump() const;
  /// Returns the operand of a direct jump or call, without `short` or quotes; or "".
  StringRef direct_target() const;
};

struct SplitLine {
  std::vector<StringRef> statements;
  std::vector<StringRef> comments;
};

/// Splits lines into statements and comments, and remembers an open /* from one to the next.
class LineSplitter {
 public:
  /// If `semicolon_parts` is set, a `;` before what could be a statement is a separator and not a
  /// comment.
  SplitLine split(StringRef line, bool semicolon_parts);

 private:
  bool in_comment_ = false;
  std::string joined_;  ///< The line, with its /* comments */ blanked out.
};

/// Returns the length of the string or character constant at the start of `text`, or 0.
std::size_t literal_length(StringRef text);

/// Removes a label and its colon from the front of `statement`. It may be quoted or demangled.
std::optional<StringRef> take_label(StringRef& statement);

}  // namespace cyclecast::input
