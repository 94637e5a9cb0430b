#include "cost/explain/timeline.h"

#include <cmath>

#include "support/error.h"

namespace cyclecast::cost {
namespace {

TimelineRow row_of(const Passage& passage, std::int64_t origin, const CpuModel& cpu) {
  const auto cycle = [&](std::int64_t time) { return static_cast<std::uint64_t>(time - origin); };
  std::string ports = cpu.name_of(passage.memory_ports);
  if (passage.memory_ports != 0 && passage.other_ports != 0) ports += ' ';
  ports += cpu.name_of(passage.other_ports);
  std::ranges::replace(ports, '/', ' ');
  return {.issued = cycle(passage.issued),
          .started = cycle(passage.started),
          .finished = cycle(passage.finished),
          .retired = cycle(passage.retired),
          .ports = ports,
          .wait = passage.wait,
          .producer = passage.producer};
}

}  // namespace

Timeline timeline_of(const Analysis& analysis, const CpuModel& cpu, float pace,
                     std::size_t iterations, CoreWorkspace& workspace) {
  const std::size_t steps = analysis.renamed.steps.size();
  if (iterations == 0) {
    // Cycles are shown as whole numbers, so the steady state shows only over a dozen cycles or
    // more.
    constexpr float least_cycles = 12;
    iterations = std::max<std::size_t>(3, 1 + std::ceil(least_cycles / pace));
  }
  if (iterations > max_timeline_rows / steps)
    fail("{} iterations of {} instructions are over a timeline's limit of {} rows", iterations,
         steps, max_timeline_rows);
  Timeline timeline{.pace = pace};
  if (!cpu.simulates())
    timeline.note =
        "This model predates the simulator. Its prediction comes from a fitted network, "
        "which the timeline does not show.";
  const std::vector<Passage> passages = trace(analysis, cpu, iterations, workspace);
  for (std::size_t i = 0; i < passages.size(); ++i) {
    TimelineRow& row =
        timeline.rows.emplace_back(row_of(passages[i], passages.front().issued, cpu));
    row.iteration = i / steps;
    row.instruction = i % steps;
  }
  return timeline;
}

}  // namespace cyclecast::cost
