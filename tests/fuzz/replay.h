// Feeds a reader a fixed run of damaged samples.
#pragma once

#include <random>

#include "fuzz/readers.h"
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {

/// The reader must take the sample. It aborts if a damaged copy makes it break a promise.
inline void check_damaged_copies(fuzz::Reader& reader, const std::string& sample, int copies) {
  EXPECT_EQ(failure_of([&] { reader(sample); }), "no failure");
  std::mt19937 random(1);
  for (int copy = 0; copy < copies; ++copy) {
    std::string damaged = sample;
    for (int change = 0; change <= copy % 4; ++change)
      damaged[random() % damaged.size()] =
          copy % 2 == 0 ? sample[random() % sample.size()] : static_cast<char>(random());
    fuzz::accepts(reader, damaged);
  }
}

}  // namespace cyclecast::testing
