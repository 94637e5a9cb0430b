// Source with macros, includes or the C preprocessor goes to the assembler that it was written for.
#pragma once

#include <optional>

#include "program/input/program.h"
#include "program/input/text/text.h"

namespace cyclecast::input {

enum class RealAssembler : std::uint8_t {
  nasm,
  gnu,         ///< Run through the C compiler, but without the preprocessor.
  c_compiler,  ///< The same with the preprocessor, as for a .S file.
};

/// Returns nothing if the built-in assembler can read the text, and the user has given no flags.
std::optional<RealAssembler> real_assembler_for(const Text& text, bool has_flags);

/// `path` is where the text came from. The result refers to `text`. Throws Failure.
flow::CodeFile run_real_assembler(RealAssembler assembler, const Text& text,
                                  const std::string& path, const std::vector<std::string>& flags);

}  // namespace cyclecast::input
