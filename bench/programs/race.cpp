#include "programs/race.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cmath>

#include "support/error.h"
#include "support/parallel.h"

namespace cyclecast::bench {
namespace {

/// Threads and processes that start later inherit it.
void pin_to(unsigned core) {
  // The main thread gets pinned too, so the process's cores are read once, before that.
  static const cpu_set_t of_process = [] {
    cpu_set_t cores;
    sched_getaffinity(getpid(), sizeof cores, &cores);
    return cores;
  }();
  cpu_set_t allowed = of_process;
  core %= CPU_COUNT(&allowed);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
    if (CPU_ISSET(cpu, &allowed) && core-- != 0) CPU_CLR(cpu, &allowed);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

/// Longer turns spend less of their time refilling the caches and the predictors. Linux honours
/// this from 6.12 on.
void ask_for_long_turns() {
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::uint32_t nice, priority;
    std::uint64_t turn_nanoseconds, deadline, period;
  } attributes{.size = sizeof attributes, .policy = SCHED_BATCH, .turn_nanoseconds = 8'000'000};
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

LogTimes race(const corpus::Workshop& workshop, corpus::Workload workload,
              const std::vector<std::filesystem::path>& variants, unsigned core,
              const RaceOptions& options) {
  pin_to(core);
  ask_for_long_turns();
  const auto run = [&](std::size_t variant) {
    return workshop.run(workload, timed_input, variants[variant]);
  };
  const long repeats = std::max(1L, std::lround(options.seconds / run(0).cpu_seconds));
  workload.script = fmt::format("for ((repeat = 0; repeat < {}; repeat++)); do (\n{}) done",
                                repeats, workload.script);

  LogTimes times(variants.size());
  std::string expected;
  for (int turn = 0; turn < options.rounds * layout_count; ++turn) {
    const int layout = turn % layout_count;
    for (const std::filesystem::path& variant : variants) choose_layout(variant, layout);
    // Another variant starts first each time.
    const auto variant_at = [&](std::size_t place) { return (place + turn) % variants.size(); };
    run_in_order(
        variants.size(), options.alone ? 1 : variants.size(),
        [&](std::size_t place) { return run(variant_at(place)); },
        [&](std::size_t place, const ProcessResult& result) {
          if (expected.empty()) expected = result.out;
          if (result.out != expected)
            fail("{}: {} prints something else", workload.program,
                 variants[variant_at(place)].filename().string());
          times[variant_at(place)][layout] += std::log(result.cpu_seconds) / options.rounds;
        });
  }
  return times;
}

}  // namespace cyclecast::bench
