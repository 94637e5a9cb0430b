// Rewriting instructions as other tools spell them into what LLVM's parser takes.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "program/input/text/assembly/syntax.h"

namespace cyclecast::input {

/// The names defined by `equ` and `%define`, with their replacement text.
using Definitions = std::map<std::string, std::string, std::less<>>;

struct Spelling {
  Dialect dialect = Dialect::att;
  bool relative = false;  ///< An address with no register is relative to rip.
};

/// This takes any instruction but a direct jump or call.
std::string respell(StringRef instruction, const Spelling& spelling);

/// Rewrites an Intel instruction's operands, and its mnemonic where they call for another.
std::string respell_intel(std::string& mnemonic, StringRef operands, const Spelling& spelling);

/// Turns numbers such as 0Dh and 1010b into C's spelling.
std::string respell_numbers(StringRef text, Dialect dialect);

/// Prefixes that LLVM does not know by name become bytes.
std::string respell_prefixes(StringRef prefixes);

std::string substitute(StringRef text, const Definitions& definitions);

/// Replaces each name or number in `text` with what `replace` returns. Strings are left.
std::string replace_words(StringRef text, const std::function<std::string(StringRef)>& replace);

}  // namespace cyclecast::input
