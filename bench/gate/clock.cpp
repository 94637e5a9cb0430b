#include "gate/clock.h"

#include <sys/resource.h>

#include <chrono>
#include <cmath>

#include "support/error.h"
#include "support/files.h"

namespace cyclecast::bench {
namespace {

constexpr int rounds = 6;

/// A multiply takes three cycles on every core since Nehalem and Zen, so a chain of them is a
/// clock.
double cycles_per_second() {
  constexpr int multiplies = 100'000, latency = 3, tries = 5;
  std::chrono::duration<double> least = std::chrono::seconds(1);
  for (int i = 0; i < tries; ++i) {
    long product = 1, left = multiplies;
    const auto start = std::chrono::steady_clock::now();
    asm volatile("1: imul %0, %0; dec %1; jnz 1b" : "+r"(product), "+r"(left));
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  return multiplies * latency / least.count();
}

double user_seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + 1e-6 * usage.ru_utime.tv_usec;
}

Json time_run(const Trial& trial, const std::filesystem::path& version) {
  const double rate = cycles_per_second(), earlier = user_seconds_of_children();
  const ProcessResult result = run_process(trial.command(version));
  if (result.status != 0) fail("{} ended with status {}", version.string(), result.status);
  return {{"seconds", result.cpu_seconds},
          {"user", user_seconds_of_children() - earlier},
          {"rate", rate}};
}

}  // namespace

void time_versions(const Trial& trial) {
  const std::vector<std::filesystem::path> versions = trial.versions();
  Json runs;
  for (int turn = 0; turn < rounds * layout_count; ++turn) {
    for (std::size_t place = 0; place < versions.size(); ++place) {
      // Another version starts first each time.
      const std::filesystem::path& version = versions[(place + turn) % versions.size()];
      choose_layout(version, turn % layout_count);
      runs[version.filename()].push_back(time_run(trial, version));
    }
  }
  write_file_atomically(trial.folder / "times.json", runs.dump());
}

std::map<std::string, Time> read_times(const Trial& trial) {
  const Json all = Json::parse(read_file(trial.folder / "times.json"));
  std::map<std::string, Time> times;
  for (const auto& [name, runs] : all.items()) {
    std::array<double, layout_count> least;
    least.fill(HUGE_VAL);
    // The kernel tells user from system time by sampling, so that share is taken over all runs.
    double seconds = 0, user = 0, logarithms = 0;
    for (std::size_t turn = 0; turn < runs.size(); ++turn) {
      const double time = runs[turn]["seconds"], rate = runs[turn]["rate"];
      least[turn % layout_count] = std::min(least[turn % layout_count], time * rate);
      seconds += time;
      user += runs[turn]["user"].get<double>();
    }
    for (const double cycles : least) logarithms += std::log(cycles);
    const double cycles = std::exp(logarithms / layout_count);
    times[name] = {cycles, cycles * user / seconds};
  }
  return times;
}

}  // namespace cyclecast::bench
