// A function's loops, with what the compiler and the line table say about them.
#pragma once

#include "program/flow/function.h"
#include "program/flow/loops.h"

namespace cyclecast::estimate {

using flow::BlockIndex;

/// An index into LoopNest::loops.
using LoopIndex = std::uint32_t;
constexpr LoopIndex no_loop = -1;

/// A loop of the machine code. Unrolling and vectorizing make several versions of a loop of the
/// source: a wide one, and narrower ones for what that leaves over.
struct Loop : flow::Loop {
  LoopIndex parent = no_loop;
  std::string name;     ///< An example is "sum.c:12". Without lines, it is an address.
  flow::Place place;    ///< The loop starts here in the source, as far as that is known.
  flow::Place closing;  ///< The jump that repeats it is here.
  flow::LoopMetadata metadata;
  /// It takes the leftovers of a version with this many copies. It is 0 for the widest version.
  std::uint32_t wider_copies = 0;
  /// The blocks that can leave it, other than by an exception. Those that lead to a call that does
  /// not return count only if there is no other.
  std::vector<BlockIndex> exits;
};

struct LoopNest {
  std::vector<Loop> loops;           ///< A loop comes before those inside it.
  std::vector<LoopIndex> innermost;  ///< The loop around each block.
};

LoopNest find_loops(const flow::Function& function, const flow::Module& module);

}  // namespace cyclecast::estimate
