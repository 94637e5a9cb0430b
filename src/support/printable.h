// Names and cells come from users' files, and may contain terminal control sequences.
#pragma once

#include <string>
#include <string_view>

namespace cyclecast {

/// Returns valid UTF-8 with no control character but the tab and the line feed. The others are
/// escaped as in JSON, such as \u001b, so JSON that passes through here keeps its meaning.
std::string printable(std::string_view text);

/// Makes `stdout` and `stderr` pass all that they are given through `printable`, so that no report
/// has to remember to. A standard stream that is closed is kept from being taken by a later file.
void guard_standard_streams();

}  // namespace cyclecast
