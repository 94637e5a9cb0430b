// Data sets of random sequences, with or without labels. docs/formats.md has the format.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

#include "calibration/blocks/examples.h"
#include "x86/features.h"

namespace cyclecast::training {

/// The rows of each length for `--quick`.
inline constexpr std::size_t quick_rows_per_length = 4000;

enum class Labels { none, measure, llvm_mca };

/// Row number i has a sequence that depends only on i, the seed, the lengths, `memory` and the
/// features. The lengths take turns.
struct SequenceSet {
  std::uint64_t seed = 1;
  std::size_t count = 1000;  ///< Over all shards.
  std::size_t min_length = 1;
  std::size_t max_length = 16;
  bool memory = false;
  std::string cpu;
  x86::Features features;
  std::size_t shard = 0;  ///< From 0. Each is one stretch of the rows.
  std::size_t shards = 1;

  Labels labels = Labels::none;
  /// These are timing::Options' own, for Labels::measure.
  bool random_values = false;
  int processes = 1;
  int rounds = 3;
  std::chrono::milliseconds patience{4000};  ///< For every few thousand rows.
};

struct SequenceTotals {
  std::size_t rows = 0;  ///< Written by this call.
  std::size_t unlabelled = 0;
  std::size_t noisy = 0;
};

/// Labels rows until the deadline, and returns those that are clean. If too few are clean for a
/// fit, it warns and returns the others too. Throws Failure.
Examples labelled_sequences(const SequenceSet& set, std::chrono::steady_clock::time_point deadline);

/// Throws Failure.
SequenceTotals print_sequences(const SequenceSet& set, std::FILE* out);

/// Appends to PATH.partial, after the rows that an earlier call left there, and renames that when
/// it is complete. Throws Failure, also if those rows are of another data set.
SequenceTotals write_sequences(const SequenceSet& set, const std::string& path);

}  // namespace cyclecast::training
