// SPDX-License-Identifier: GPL-2.0-or-later
#include "call_stack.h"

namespace cyclecast::recorder {
namespace {

/// An interpreter's handlers can tail-call each other in any order. Past this many, each replaces
/// the one before.
constexpr std::size_t longest_tail_chain = 8;
/// When the tree is full, the stack still gets its contexts after this many pieces without one.
constexpr std::uint32_t sampling_period = 1009;
/// The first function on a stack may pop a few words that it has not pushed.
constexpr Addr slack_above_first_frame = 64;

}  // namespace

Entry CallStack::call(Piece& callee, Addr stack_pointer) {
  if (!is_empty()) {
    unwind(stack_pointer + 1);
    return push(callee, stack_pointer);
  }
  highest_ = stack_pointer + slack_above_first_frame;
  return push(callee, highest_);
}

void CallStack::unwind(Addr stack_pointer) {
  std::size_t size = frames_.size();
  while (size > 1 && frames_[size - 1].stack_pointer < stack_pointer) --size;
  pop_to(size);
}

Entry CallStack::change_function(Piece& piece, Addr stack_pointer) {
  const Addr shared = top();
  std::size_t size = frames_.size();
  // A function's cold part jumps back into it, and tail calls can form a cycle.
  for (; size > 0 && frames_[size - 1].stack_pointer == shared; --size)
    if (frames_[size - 1].entry->origin.function == piece.origin.function) {
      pop_to(size);
      return piece.address == piece.origin.function ? Entry::nested_call : Entry::none;
    }
  if (frames_.size() - size == longest_tail_chain) pop_to(frames_.size() - 1);
  const Entry entry = push(piece, shared);
  return piece.address == piece.origin.function || stack_pointer == shared ? entry : Entry::none;
}

Entry CallStack::push(Piece& entry, Addr stack_pointer) {
  frames_.add({&entry, stack_pointer});
  return find_context(frames_.size() - 1, Priority::ordinary);
}

void CallStack::pop_to(std::size_t size) {
  frames_.shorten_to(size);
  // A region outlives the function that has begun it.
  if (regions_.size() == 0 || regions_.back().depth < size) return;
  for (OpenRegion& open : regions_) open.depth = std::min(open.depth, size - 1);
  find_context(size - 1, Priority::hot);
}

/// Returns how the frame's innermost scope was entered.
Entry CallStack::find_context(std::size_t depth, Priority priority) {
  Frame& frame = frames_[depth];
  frame.context = depth > 0 ? frames_[depth - 1].context : nullptr;
  frame.is_merged = depth > 0 && frames_[depth - 1].is_merged;
  Descent descent{};
  const auto enter = [&](Scope scope) {
    descent = frame.is_merged ? Descent{} : descend(frame.context, scope, priority);
    frame.is_merged = !descent.context;
    if (descent.context) frame.context = descent.context;
  };
  enter({.entry = frame.entry});
  for (const OpenRegion& open : regions_)
    if (open.depth == depth) enter({.region = open.region});
  return descent.is_nested ? Entry::nested_call : Entry::call;
}

void CallStack::find_contexts_from(std::size_t depth, Priority priority) {
  for (; depth < frames_.size(); ++depth) find_context(depth, priority);
}

void CallStack::sample_merged_frames() {
  std::size_t depth = frames_.size();
  while (depth > 0 && frames_[depth - 1].is_merged) --depth;
  find_contexts_from(depth, Priority::hot);
}

CallStack::OpenRegion* CallStack::find_open(const Region& region) const {
  for (OpenRegion& open : regions_)
    if (open.region == &region) return &open;
  return nullptr;
}

Entry CallStack::begin_region(const Region& region) {
  if (OpenRegion* const open = find_open(region)) {
    ++open->repeats;
    return Entry::none;
  }
  sample_merged_frames();
  regions_.add({&region, frames_.size() - 1});
  const Entry entry = find_context(frames_.size() - 1, Priority::hot);
  return frames_.back().is_merged ? Entry::none : entry;
}

bool CallStack::end_region(const Region& region) {
  OpenRegion* const open = find_open(region);
  if (!open) return false;
  if (open->repeats > 0) {
    --open->repeats;
    return true;
  }
  const std::size_t depth = open->depth;
  regions_.remove(open);
  find_contexts_from(depth, Priority::hot);
  return true;
}

Logged<log::Tally> CallStack::tally_of(Piece& piece) {
  static std::uint32_t merged_pieces;
  const Frame& frame = frames_.back();
  if (frame.is_merged && ++merged_pieces % sampling_period == 0) sample_merged_frames();
  // No record is shorter than two words, so the Id after a context's is free to mean "merged".
  const std::uint64_t key = pair_key(frame.context->id + frame.is_merged, id_of(piece));
  if (piece.tally_key != key) {
    Logged<log::Tally>& tally = frame.context->tallies[pair_key(piece.id, frame.is_merged)];
    if (!tally.record)
      tally = append(log::Tally{{}, frame.context->id, piece.id, 0, 0, 0, frame.is_merged});
    piece.tally_key = key;
    piece.tally = tally;
  }
  return piece.tally;
}

void CallStack::refresh() {
  if (generation_ == log_generation) return;
  generation_ = log_generation;
  find_contexts_from(0, Priority::hot);
}

void CallStack::release() {
  frames_.release();
  regions_.release();
}

}  // namespace cyclecast::recorder
