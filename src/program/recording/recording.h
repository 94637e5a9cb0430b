// What one run of a program executed, and how often. docs/formats.md describes the file.
#pragma once

#include "program/flow/function.h"
#include "program/recording/events.h"

namespace cyclecast::recording {

/// One function, as reached through one chain of callers. A context's ancestors are exactly the
/// functions and regions that were on the stack, so a function's cost with its callees is that of
/// the subtrees of its outermost contexts. Recursion is folded.
struct Context {
  struct BlockCount {
    flow::BlockIndex block;
    std::uint64_t count;
  };
  struct BlockEvents {
    flow::BlockIndex block;
    Events events;
  };

  std::optional<std::uint32_t> parent;  ///< It comes earlier in the list. A thread's root has none.
  std::uint32_t function = 0;
  /// If it is not empty, the context is that named region, and holds the blocks that `function`
  /// ran inside it. Its `calls` are the entries to the region.
  std::string region;
  std::uint64_t calls = 0;         ///< Made while the function was not yet on the stack.
  std::uint64_t nested_calls = 0;  ///< Made by recursion.
  /// The tree was full, so callers between the parent and this function may be missing, and this
  /// function's callees are listed beside it.
  bool is_merged = false;
  /// Both are sorted by block. Over all contexts, a block's counts add up to its own `count`.
  std::vector<BlockCount> blocks;
  std::vector<BlockEvents> events;
};

/// A function with instructions that valgrind hides from the program, such as those of AVX-512.
/// A real CPU may run it where the recorded run took another path.
struct HiddenCode {
  std::string object;
  std::string symbol;
  std::string extension;
  std::uint64_t digest = 0;  ///< It does not depend on where the code was linked.
};

struct Recording {
  std::vector<std::string> command;
  /// The blocks that ran, of the executable and its libraries. A block is a run of instructions
  /// that ran equally often. A function whose name was stripped has one like "libz.so.1+0x3a40".
  flow::Module code{.is_linked = true};
  /// The executions of instructions whose bytes are not known.
  std::uint64_t unread_instructions = 0;

  // A file of version 1 has none of the rest.
  std::vector<Context> contexts;
  int exit_status = 0;
  /// Each is a reason why the counts do not stand for the whole run, as a clause in lower case.
  /// A gate cannot judge a recording that has one.
  std::vector<std::string> gaps;
  std::vector<HiddenCode> hidden_code;

  bool has_events() const { return !contexts.empty(); }
};

/// Adds up the contexts' events, by function and then by block.
std::vector<std::map<flow::BlockIndex, Events>> events_by_block(std::span<const Context> contexts,
                                                                std::size_t functions);

/// Returns the hidden code that is in only one of the two, which neither run has tried.
std::vector<HiddenCode> changed_hidden_code(const Recording& before, const Recording& after);

/// Whether a file with these contents claims to be a recording.
bool is_recording(std::string_view contents);

/// Every index in the result is in range, and no function or block is empty. Throws Failure, naming
/// `path`.
Recording read_recording(std::string_view contents, const std::string& path);

std::string recording_text(const Recording& recording);

}  // namespace cyclecast::recording
