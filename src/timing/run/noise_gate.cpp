// The gate learns the best rates that the core has kept up over 32 samples in a row, and compares
// each new sample with them. The core is quiet if the last two passed, and nearly all recent ones.
#include "timing/run/noise_gate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <thread>
#include <utility>

#include "timing/run/migration.h"
#include "x86/host.h"

namespace cyclecast::timing {
namespace {

using namespace std::chrono_literals;

/// A sample passes if each rate is within these shares of its best. The nops notice most siblings.
/// One that mostly waits for memory or for the vector units lets nops through, but not the others.
constexpr double nop_tolerance = 0.03;
constexpr double load_tolerance = 0.25;
constexpr double multiply_tolerance = 0.15;
/// Two samples whose cycles differ by more than this saw an interrupt or a change of frequency.
constexpr double cycle_tolerance = 0.02;
/// Beside a busy sibling a few samples pass by chance. On a quiet core only interrupts make one
/// fail.
constexpr int least_passes_of_32 = 28;
/// A sibling that is still busy after this many sleeps of a millisecond is likely to stay so.
constexpr std::size_t naps_per_cpu = 4;

}  // namespace

double least_width_of_host() {
  const x86::Host& host = x86::host();
  // Zen 4 fuses nops in pairs, so that even beside a busy sibling it runs six in a cycle.
  if (host.nearest == "znver4") return 11.5;
  for (const char* name :
       {"znver3", "znver5", "znver5-mobile", "sapphirerapids", "emeraldrapids", "graniterapids"})
    if (host.nearest == name) return 5.95;
  for (const char* name : {"icelake", "tigerlake", "rocketlake", "alderlake", "raptorlake"})
    if (host.nearest.starts_with(name)) return 4.9;
  return x86::missing_feature("avx2", host.features).empty() ? 3.9 : 0;
}

bool NoiseGate::admits(double nops_per_cycle) const {
  return nops_per_cycle > (1 - nop_tolerance) * width_;
}

bool NoiseGate::stayed_calm(const CoreState& sample) {
  before_ = std::exchange(last_, sample);
  // A slow add chain makes all the rates look fast.
  const auto is_same_cycle = [&](double ticks) {
    return std::abs(ticks / last_.ticks_per_cycle - 1) < cycle_tolerance;
  };
  const bool steady =
      is_same_cycle(before_.ticks_per_cycle_after) && is_same_cycle(last_.ticks_per_cycle_after);
  const bool passes = steady && admits(last_.nops_per_cycle) &&
                      last_.loads_per_cycle > (1 - load_tolerance) * best_load_rate_ &&
                      last_.multiplies_per_cycle > (1 - multiply_tolerance) * best_multiply_rate_;
  history_ = history_ << 1 | passes;

  recent_[samples_++ % recent_.size()] = steady ? last_ : CoreState{};
  const auto lasting = [&](double CoreState::* rate) {
    return std::ranges::min(recent_, {}, rate).*rate;
  };
  width_ = std::max(width_, lasting(&CoreState::nops_per_cycle));
  best_load_rate_ = std::max(best_load_rate_, lasting(&CoreState::loads_per_cycle));
  best_multiply_rate_ = std::max(best_multiply_rate_, lasting(&CoreState::multiplies_per_cycle));

  return (history_ & 3) == 3 && std::popcount(history_) >= least_passes_of_32;
}

bool NoiseGate::wait_for_calm(const std::function<CoreState()>& sample) {
  for (int failures = 0; patience_ > 0ns;) {
    const auto start = std::chrono::steady_clock::now();
    if (stayed_calm(sample())) return true;
    if ((history_ & 1) == 0 && ++failures % 16 == 0) {
      std::this_thread::sleep_for(1ms);
      if (++naps_ % naps_per_cpu == 0) move_to_next_cpu();
    }
    // A process that was stopped meanwhile has not been waiting.
    patience_ -= std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start, 20ms);
  }
  return false;
}

}  // namespace cyclecast::timing
