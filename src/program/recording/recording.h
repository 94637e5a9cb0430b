// What one run of a program executed, and how often. docs/formats.md describes the file.
#pragma once

#include "program/flow/function.h"

namespace cyclecast::recording {

struct Recording {
  std::vector<std::string> command;
  /// The blocks that ran, of the executable and its libraries. A block is a run of instructions
  /// that ran equally often. A function whose name was stripped has one like "libz.so.1+0x3a40".
  flow::Module code{.is_linked = true};
  /// The executions of instructions that are in no file, such as those that a JIT has made.
  std::uint64_t unread_instructions = 0;
};

/// Whether a file with these contents claims to be a recording.
bool is_recording(std::string_view contents);

/// Every index in the result is in range, and no function or block is empty. Throws Failure, naming
/// `path`.
Recording read_recording(std::string_view contents, const std::string& path);

std::string recording_text(const Recording& recording);

}  // namespace cyclecast::recording
