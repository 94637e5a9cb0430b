// The formats in which code comes as text. To add one, see docs/architecture.md.
#pragma once

#include <span>

#include "program/input/program.h"
#include "program/input/text/text.h"

namespace cyclecast::input {

struct TextFormat {
  std::string_view name;  ///< Its name for --format.
  /// Whether the text is meant to be in this format, though it may have mistakes. It is null for a
  /// format that has to be asked for by name.
  bool (*recognise)(const Text& text);
  /// The result may refer to `text`. Throws Failure, naming the line.
  Program (*read)(const Text& text);
  /// Whether lines of a high-level language belong in this format, between the instructions.
  bool shows_source = false;
};

std::span<const TextFormat* const> text_formats();

/// Returns the first format in the list that recognises the text.
const TextFormat& recognise_text(const Text& text);

}  // namespace cyclecast::input
