// SPDX-License-Identifier: GPL-2.0-or-later
// The tree of calling contexts.
//
// A context's ancestors are exactly the functions on the stack, so that the cost of a function with
// its callees is a sum of subtrees. Recursion adds no function to the stack, so it leads back to
// the newest function or to a child of it. The stacks `main f g f` and `main f g f g f` both have
// the context main/f/g/f, and `main f g f g` has main/f/g.
#pragma once

#include "piece.h"

namespace cyclecast::recorder {

/// A named region. Equal names give the same object.
struct Region {
  const char* name;
  std::uint32_t number;
  bool has_stray_end;
};

/// Reads the name from the program's memory. Returns null if it is empty or cannot be read.
Region* region_named(Addr name);

/// What a context stands for: a function that was entered at this piece, or a region.
struct Scope {
  Piece* entry;
  const Region* region;
};

struct Context {
  const Context* parent;
  Scope scope;
  log::Id id;
  bool is_repeat;  ///< An ancestor has the same scope.
  /// By the Id of the piece, and whether it ran merged into this context.
  mutable Table<Logged<log::Tally>> tallies;
};

struct Descent {
  const Context* context;  ///< It is null if the tree is full.
  bool is_nested;          ///< The scope was already on the stack.
};

/// The tree keeps some room for contexts that have been seen to take time.
enum class Priority : std::uint8_t { ordinary, hot };

/// Returns the context for entering the scope. A null parent stands for an empty stack.
Descent descend(const Context* parent, Scope scope, Priority priority);

/// Empties the tree, for a new generation of the log.
void forget_contexts();

}  // namespace cyclecast::recorder
