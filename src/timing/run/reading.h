// A reading is one process's figure for one block.
#pragma once

#include <array>
#include <optional>

#include "timing/prepare/plan.h"
#include "timing/run/noise_gate.h"
#include "timing/run/trial.h"

namespace cyclecast::timing {

/// This is plain data, because a worker hands it over in shared memory.
struct Reading {
  void set_error(std::string_view reason) { reason.copy(error.data(), error.size() - 1); }
  bool failed() const { return error[0] != 0; }

  double cycles = 0;
  double width = 0;            ///< The core's width as the noise gate saw it, or 0 if it was noisy.
  double loads_per_cycle = 0;  ///< The rate of loads that the core reached at the time.
  Changes changes;
  bool drowned = false;           ///< If true, the error is due to noise and not to the block.
  std::array<char, 200> error{};  ///< Empty on success.
};

/// Times the block in this process, which must be a worker.
Reading take_reading(ByteView block, const StartingValues& values, int rounds, NoiseGate& gate);

}  // namespace cyclecast::timing
