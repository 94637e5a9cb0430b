// The calling contexts in a recording's file.
#pragma once

#include "program/recording/recording.h"
#include "support/json.h"

namespace cyclecast::recording {

void append_context(const Context& context, std::string& text);

/// Throws Failure if an index is out of range, and the JSON library's errors for a wrong type.
std::vector<Context> read_contexts(const Json& list, const flow::Module& code);

}  // namespace cyclecast::recording
