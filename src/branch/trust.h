// LLVM's back end doubts weights unless their function has a count of calls. Without one it keeps
// the order of the source up to odds of four to one, and leaves rare blocks inside their loops.
#pragma once

#include <cstdint>

namespace llvm {
class Module;
}

namespace cyclecast::branch {

/// With no profile summary LLVM never reads the number. It is far above any real count, so that the
/// two can be told apart even after link-time inlining has taken shares of it away, and so that
/// nothing looks cold when linked with profiled code.
constexpr std::uint64_t nominal_calls = std::uint64_t{1} << 58;

constexpr bool is_real_count(std::uint64_t calls) {
  return calls > 0 && calls < nominal_calls >> 16;
}

/// Gives the nominal count to each function that has weights other than the programmer's hints.
void trust_weights(llvm::Module& module);

}  // namespace cyclecast::branch
