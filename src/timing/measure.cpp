// Blocks are timed a group at a time, in passes. Each pass is a fresh process with its own layout
// of the data, so the median over passes is free of what one process or one layout got wrong.
#include "timing/measure.h"

#include <sys/prctl.h>

#include <algorithm>
#include <utility>

#include "timing/combine.h"
#include "timing/run/worker.h"

namespace cyclecast::timing {
namespace {

constexpr std::size_t group_size = 1000;
/// Each reading adds this to the time that may be spent waiting for a quiet core.
constexpr std::chrono::microseconds patience_per_reading{500};

using Readings = std::vector<Reading>;

bool has_passed(Deadline deadline) {
  return deadline && std::chrono::steady_clock::now() > *deadline;
}

/// `first` is the number of the group's first block.
std::vector<Readings> read_group(std::span<const Bytes> group, std::size_t first, NoiseGate& gate,
                                 const Options& options) {
  std::vector<Readings> readings(group.size());
  std::size_t reported = 0;
  for (int pass = 0; pass < 3 * options.processes && !has_passed(options.deadline); ++pass) {
    std::vector<std::size_t> pending;
    for (std::size_t index = 0; index < group.size(); ++index)
      if (needs_another(readings[index], gate, options)) pending.push_back(index);
    if (pending.empty()) break;

    const Job job = [&](std::size_t place, NoiseGate& workers_gate) {
      StartingValues values{.layout_seed = std::uint64_t(pass), .settings = options.settings};
      if (options.random_values)
        values.random_seed = *options.random_values + first + pending[place];
      if (options.patience.count() > 0) workers_gate.add_patience(patience_per_reading);
      return take_reading(group[pending[place]], values, options.rounds, workers_gate);
    };
    const Readings taken = run_in_worker(pending.size(), job, gate, options.deadline);
    for (std::size_t place = 0; place < taken.size(); ++place)
      readings[pending[place]].push_back(taken[place]);

    const std::size_t due = std::min(group.size() * (pass + 1) / options.processes, group.size());
    if (options.progress) options.progress(due - std::exchange(reported, due));
  }
  if (options.progress) options.progress(group.size() - reported);
  return readings;
}

}  // namespace

std::vector<Measurement> measure(std::span<const Bytes> blocks, const Options& options) {
  NoiseGate gate(options.patience);
  std::vector<Measurement> results;
  std::vector<double> widths;
  for (std::size_t first = 0; first < blocks.size(); first += group_size) {
    const auto group = blocks.subspan(first, std::min(group_size, blocks.size() - first));
    for (const Readings& readings : read_group(group, first, gate, options)) {
      results.push_back(combine(readings, gate, options));
      widths.push_back(gate.width());
    }
  }
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    results[index].mode = mode_of(blocks[index]);
    // The core may since have shown itself wider than it seemed then.
    if (!gate.admits(widths[index])) results[index].calm = results[index].clean = false;
  }
  return results;
}

bool store_bypass_is_disabled() {
  const int state = prctl(PR_GET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, 0, 0, 0);
  return state > 0 && (state & (PR_SPEC_DISABLE | PR_SPEC_FORCE_DISABLE)) != 0;
}

}  // namespace cyclecast::timing
