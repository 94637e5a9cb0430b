// Where the numbers under cores/ come from. Each number is set together with one of these.
#pragma once

#include <cyclecast/types.hpp>

namespace cyclecast::tables {

struct Source {
  /// It is `measured` only for a timing of that very thing on the core that it is given for.
  Layer layer;
};

/// A recollection or an analogy, not checked against any source.
inline constexpr Source estimate{Layer::inferred};

/// Jiajie Chen's diagrams of the cores (github.com/jiegec/cpu, the .d2 files). They say of each
/// figure whether it is the vendor's or was measured by Chips and Cheese.
inline constexpr Source chen_diagram{Layer::inferred};
/// The vendor's figure, as Chen's review of the core quotes it (github.com/jiegec/blog-source,
/// docs/blog/posts/hardware).
inline constexpr Source chen_quote{Layer::inferred};
/// Chen's own microbenchmark, in that review or in a comment of that diagram.
inline constexpr Source chen_timing{Layer::measured};
/// Travis Downs, "Performance Speed Limits" (travisdowns.github.io, 2019).
inline constexpr Source downs{Layer::inferred};
/// LLVM's scheduling model of the core (llvm/lib/Target/X86).
inline constexpr Source llvm_schedule{Layer::inferred};
/// Rows of the core's table at uops.info or InstLatx64.
inline constexpr Source instruction_table{Layer::measured};
/// A loop in tests/cases/costs, whose index says who timed it.
inline constexpr Source timed_case{Layer::measured};
/// The same, where the figure was derived or is that of a relative.
inline constexpr Source derived_case{Layer::inferred};
/// The value that best fits blocks and loops that were timed on that core.
inline constexpr Source own_fit{Layer::fitted};
/// `cyclecast measure` on that core.
inline constexpr Source own_timing{Layer::measured};

}  // namespace cyclecast::tables
