#include "functions/timing.h"

#include <dlfcn.h>

#include <algorithm>
#include <sstream>

#include "support/error.h"
#include "support/process/process.h"
#include "timing/run/noise_gate.h"

namespace cyclecast::bench {

std::map<std::string, Thunk> load_cases(const std::string& library) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY);
  if (!handle) fail("{}", dlerror());
  const auto find = [&](const std::string& name) {
    return reinterpret_cast<Thunk>(dlsym(handle, name.c_str()));
  };
  find("set_up")();
  std::map<std::string, Thunk> cases;
  std::istringstream symbols(output_of({.arguments = {"llvm-nm-22", "-Dj", library}}));
  for (std::string symbol; symbols >> symbol;)
    if (symbol.starts_with("run_")) cases[symbol.substr(4)] = find(symbol);
  return cases;
}

std::vector<double> time_calls(const std::vector<Thunk>& thunks) {
  constexpr std::size_t wanted = 9, most_rounds = 600;
  constexpr double ticks_per_reading = 40'000;
  const auto ticks_per_call = [](Thunk thunk, int calls) {
    return 1.0 / calls * timing::ticks_of([&] {
             for (int call = 0; call < calls; ++call) thunk();
           });
  };
  timing::NoiseGate gate(std::chrono::seconds(60));
  std::vector<std::vector<double>> calm(thunks.size()), noisy(thunks.size());
  for (std::size_t round = 0; round < most_rounds; ++round) {
    for (std::size_t i = 0; i < thunks.size(); ++i) {
      if (calm[i].size() == wanted) continue;
      gate.wait_for_calm();
      // Whole turns of the input's eight pieces. The first runs warm the caches.
      const int calls =
          8 * (1 + static_cast<int>(ticks_per_reading / ticks_per_call(thunks[i], 32) / 8));
      ticks_per_call(thunks[i], calls);
      gate.stayed_calm();
      const double ticks = ticks_per_call(thunks[i], calls);
      const bool is_calm = gate.stayed_calm();
      (is_calm ? calm : noisy)[i].push_back(ticks / gate.ticks_per_cycle());
    }
  }
  std::vector<double> medians;
  std::size_t unclean = 0;
  for (std::size_t i = 0; i < thunks.size(); ++i) {
    unclean += calm[i].empty();
    std::vector<double>& readings = calm[i].empty() ? noisy[i] : calm[i];
    std::ranges::sort(readings);
    // Noise only adds time.
    medians.push_back(readings[calm[i].empty() ? 0 : readings.size() / 2]);
  }
  if (unclean > 0) warn("{} of {} timings had no calm reading", unclean, thunks.size());
  return medians;
}

}  // namespace cyclecast::bench
