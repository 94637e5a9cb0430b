// Inputs that are not x86-64 code, recognised so that the message can say what to do instead.
#pragma once

#include <string>

#include "program/input/text/text.h"

namespace cyclecast::input {

/// Throws Failure if the contents are binary: bitcode, raw bytes and so on.
void refuse_binary(StringRef contents, const std::string& name);

/// Throws Failure if the text is in another language or for another architecture. It is slow, so
/// it is for text that has already failed to read, or that is about to go to another program.
void refuse_foreign_text(const Text& text, bool could_be_source);

}  // namespace cyclecast::input
