// The shipped models against committed timings, none of which they were fitted to.
#include <sstream>

#include "blocks.h"

namespace cyclecast::testing {
namespace {

struct Ceiling {
  const char* cpu;
  const char* file;
  float simulator;  ///< Mean errors, about a tenth above those of the shipped model.
  float fast_model;
};

void PrintTo(const Ceiling& ceiling, std::ostream* out) { *out << ceiling.file; }

class Accuracy : public ::testing::TestWithParam<Ceiling> {};

INSTANTIATE_TEST_SUITE_P(
    , Accuracy,
    ::testing::Values(
        Ceiling{"emeraldrapids", "tests/cost/timings/emeraldrapids/generated-loops.csv", 0.074,
                0.075},
        Ceiling{"emeraldrapids", "tests/cost/timings/emeraldrapids/register-sequences.csv", 0.117,
                0.129},
        Ceiling{"emeraldrapids", "tests/cost/timings/emeraldrapids/memory-sequences.csv", 0.151,
                0.19},
        Ceiling{"emeraldrapids", "bench/versions/timings/emeraldrapids.csv", 0.073, 0.091},
        Ceiling{"znver3", "bench/versions/timings/znver3.csv", 0.08, 0.125}));

TEST_P(Accuracy, StaysUnderItsCeiling) {
  const Ceiling& ceiling = GetParam();
  Predictor predictor(shipped(ceiling.cpu));
  std::istringstream lines(read_file(fmt::format("{}/{}", SOURCE_DIR, ceiling.file)));
  float count = 0, simulator = 0, fast_model = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#') || line.starts_with("hex") ||
        line.find(",train") != std::string::npos)
      continue;
    const Bytes code = from_hex(line.substr(0, line.find(',')));
    const float timed = std::stof(line.substr(line.find(',') + 1));
    ASSERT_TRUE(predictor.predict(code)) << line;
    simulator += std::abs(predictor.simulate(code)->cycles / timed - 1);
    fast_model += std::abs(predictor.predict(code)->cycles / timed - 1);
    ++count;
  }
  ASSERT_GE(count, 100);
  EXPECT_LT(simulator / count, ceiling.simulator);
  EXPECT_LT(fast_model / count, ceiling.fast_model);
}

}  // namespace
}  // namespace cyclecast::testing
