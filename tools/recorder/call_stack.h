// SPDX-License-Identifier: GPL-2.0-or-later
// Follows the functions and regions on one stack, and so knows the context of the code that runs.
// A thread, a coroutine and a signal handler each have their own.
#pragma once

#include "contexts.h"

namespace cyclecast::recorder {

/// How the code that is about to run came to its context.
enum class Entry : std::uint8_t { none, call, nested_call };

class CallStack {
 public:
  bool is_empty() const { return frames_.size() == 0; }
  /// Where the innermost return address is.
  Addr top() const { return frames_.back().stack_pointer; }
  /// No frame of this stack lies above this address.
  Addr highest() const { return highest_; }

  /// `stack_pointer` is as the callee finds it.
  Entry call(Piece& callee, Addr stack_pointer);
  /// Drops the frames that lie below the stack pointer.
  void unwind(Addr stack_pointer);
  /// Notices if control has passed to another function without a call, as in a tail call.
  Entry follow(Piece& piece, Addr stack_pointer) {
    if (piece.origin.function == frames_.back().entry->origin.function) return Entry::none;
    return change_function(piece, stack_pointer);
  }

  Entry begin_region(const Region& region);
  /// Returns false if the region is not open.
  bool end_region(const Region& region);

  /// Returns the counters of the piece in the present context.
  Logged<log::Tally> tally_of(Piece& piece);

  /// Call it before any other member, whenever the log may have begun a new generation.
  void refresh();
  void release();

 private:
  struct Frame {
    Piece* entry;
    Addr stack_pointer;      ///< A tail call's frame has that of the frame below.
    const Context* context;  ///< It includes the regions that were opened in this frame.
    bool is_merged;          ///< The tree was full, so the context is that of some caller.
  };
  struct OpenRegion {
    const Region* region;
    std::size_t depth;
    std::uint64_t repeats;  ///< How often it has begun again inside itself.
  };

  OpenRegion* find_open(const Region& region) const;
  Entry change_function(Piece& piece, Addr stack_pointer);
  Entry push(Piece& entry, Addr stack_pointer);
  void pop_to(std::size_t size);
  Entry find_context(std::size_t depth, Priority priority);
  void find_contexts_from(std::size_t depth, Priority priority);
  void sample_merged_frames();

  List<Frame> frames_;
  List<OpenRegion> regions_;
  Addr highest_ = 0;
  std::uint32_t generation_ = 0;
};

}  // namespace cyclecast::recorder
