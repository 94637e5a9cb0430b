// Seeded random loop-free sequences that the harness can time.
#pragma once

#include <array>
#include <vector>

#include "timing/generate/patterns.h"

namespace cyclecast::timing {

/// The forms that may meet in one sequence.
struct FormPool {
  std::vector<const Pattern*> on_registers;
  std::vector<const Pattern*> on_memory;
  std::vector<const Pattern*> moves;  ///< Plain loads and stores, as real code has most of.
};

class Sequences {
 public:
  explicit Sequences(const x86::Features& features);
  Sequences(const Sequences&) = delete;
  Sequences& operator=(const Sequences&) = delete;

  /// Exactly `length` instructions, which depend only on the arguments, the features and the
  /// catalogue of forms. With `memory`, about two in five of them load or store.
  Bytes make(std::uint64_t seed, std::size_t length, bool memory) const;

 private:
  std::vector<Pattern> patterns_;
  std::array<FormPool, 3> pools_;  ///< Scalar forms alone, with SSE's, and with AVX's.
};

/// Sequences::make for the host.
Bytes random_sequence(std::uint64_t seed, std::size_t length, bool memory);

}  // namespace cyclecast::timing
