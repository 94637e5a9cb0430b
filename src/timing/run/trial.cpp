// A rehearsal is a dry run: it runs the block, sees what goes wrong, repairs that and starts over.
// Its first run has extra code: a store before each load whose value must be small, and a trap
// before each conditional jump that is about to be taken.
#include "timing/run/trial.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/error.h"
#include "timing/prepare/apply_settings.h"
#include "timing/prepare/layout.h"
#include "timing/prepare/presets.h"
#include "timing/prepare/repairs.h"
#include "timing/run/clock.h"

namespace cyclecast::timing {
namespace {

/// The shorter run has this many instructions. Fewer read too low, and more overflow the op cache.
constexpr std::size_t instructions_wanted = 400;
/// A loop takes no more room for running longer, and its exits disturb the branch predictor less.
constexpr std::size_t instructions_wanted_of_loop = 4000;
/// Fewer iterations than this say too little about the steady state to be worth staying in L1 for.
constexpr std::size_t fewest_iterations = 4;
/// Strides may add this many pages to those of the first iterations. Each fills one way of L1.
constexpr std::size_t stride_pages = 6;
/// A longer run of more ticks than this is shortened: interrupts would hit it too often.
constexpr std::uint64_t slow_run = 100'000;
/// Restoring more words than this before each run pushes the block's data out of L1, so a loop that
/// updates an array in place keeps its results unless they can change what it does.
constexpr std::size_t cheaply_restored_words = 32;

class Rehearsal {
 public:
  Rehearsal(ByteView block, const StartingValues& values)
      : trial_{.plan = make_plan(block)},
        roles_(find_roles(trial_.plan)),
        layout_seed_(values.layout_seed) {
    trial_.registers = standard_registers(trial_.plan, roles_, layout_seed_);
    if (values.random_seed) randomize(trial_.registers, trial_.plan, roles_, *values.random_seed);
    if (!values.settings.empty()) {
      apply_settings(values.settings, trial_.plan, trial_.registers);
      roles_ = find_roles(trial_.plan);
    }

    const std::size_t size = trial_.plan.steps.size();
    full_length_ = trial_.plan.counter
                       ? std::max(instructions_wanted_of_loop / size, std::size_t{16})
                       : (instructions_wanted + size - 1) / size;
    iterations_ = full_length_;
  }

  Trial finish() {
    while (!attempt()) trial_.restored.clear();
    return std::move(trial_);
  }

 private:
  Run make_run(std::size_t iterations, std::span<const Bytes> extras = {}) const {
    return {Program(trial_.plan, trial_.registers, iterations, extras), iterations};
  }

  /// Returns false if the run faulted and something has been changed in response.
  bool survives(const Run& run) {
    const auto fault = catch_fault([&] { trial_.execute(run, trial_.trip_jitter - 1); });
    if (fault && !respond(*fault, run)) fail("{}", trial_.explain(*fault, run));
    return !fault;
  }

  bool attempt() {
    clear_data(layout_seed_);
    const std::vector<Bytes> extras = rehearsal_extras(trial_.plan, roles_, strides_cut_);
    trial_.trip_jitter = 1;
    if (!survives(make_run(std::min(iterations_, std::size_t{2}), extras))) return false;
    if (!outgrows_cache_) limit_pages(pages_touched() + stride_pages);

    if (trial_.plan.counter)
      trial_.trip_jitter = std::bit_floor(std::min(iterations_, std::size_t{8}));
    if (!std::ranges::all_of(extras, &Bytes::empty) && !survives(make_run(2 * iterations_, extras)))
      return false;
    trial_.longer = make_run(2 * iterations_);
    if (!survives(trial_.longer)) return false;

    bool survived = true;
    std::uint64_t duration = 0;
    trial_.restored = words_changed_by([&] {
      limit_pages(outgrows_cache_ ? most_pages : pages_touched() + stride_pages);
      duration = ticks_of([&] { survived = survives(trial_.longer); });
    });
    if (!survived) return false;
    limit_pages(most_pages);
    if (trial_.restored.size() > cheaply_restored_words && !depends_on_memory(extras))
      trial_.restored.clear();
    if (duration > slow_run && iterations_ > 2 * fewest_iterations && is_slow()) {
      iterations_ = std::max(iterations_ * slow_run / duration / 2, fewest_iterations);
      return false;
    }
    trial_.shorter =
        trial_.plan.counter ? Run{trial_.longer.program, iterations_} : make_run(iterations_);
    return true;
  }

  /// Says whether what memory holds can decide an address, a jump, a count or an x87 assist.
  bool depends_on_memory(std::span<const Bytes> extras) const {
    return trial_.plan.x87_depth || !std::ranges::all_of(extras, &Bytes::empty) ||
           std::ranges::any_of(roles_.of_load, &Role::pointer);
  }

  /// Times the run again, since one slow timing may have been an interrupt.
  bool is_slow() {
    return ticks_of([&] { catch_fault([&] { trial_.execute(trial_.longer); }); }) > slow_run;
  }

  bool respond(const Fault& fault, const Run& run) {
    if (fault.kind == Fault::too_many_pages) return shrink_footprint();
    if (const auto index = run.program.step_at(fault.instruction)) {
      Step& step = trial_.plan.steps[*index];
      if (fault.kind == Fault::invalid && change_condition(step, trial_.plan)) return true;
      if (fault.kind == Fault::protection && allow_misalignment(step, trial_.plan)) return true;
      if (shrink_indices(*index, trial_.plan)) {
        roles_ = find_roles(trial_.plan);
        return true;
      }
    }
    // A value that grows with each iteration may be a valid address for a few of them.
    return run.iterations > 2 && halve();
  }

  bool halve() {
    if (iterations_ < 2 * fewest_iterations) return false;
    iterations_ /= 2;
    return true;
  }

  /// Halves the runs while they are long enough, then cuts the strides, halves on, and at last
  /// gives up on L1.
  bool shrink_footprint() {
    if (iterations_ * trial_.plan.steps.size() >= instructions_wanted / 2 && halve()) return true;
    if (!std::exchange(strides_cut_, true) && cut_strides(trial_.plan, roles_, trial_.registers)) {
      iterations_ = full_length_;
      return true;
    }
    if (halve()) return true;
    trial_.plan.note(Change::outgrows_cache);
    return !std::exchange(outgrows_cache_, true);
  }

  Trial trial_;
  Roles roles_;
  std::uint64_t layout_seed_;
  std::size_t full_length_;
  std::size_t iterations_;  ///< The shorter run makes this many.
  bool strides_cut_ = false;
  bool outgrows_cache_ = false;
};

}  // namespace

void Trial::execute(const Run& run, std::size_t extra_trips) {
  for (const Word& word : restored) *word.address = word.value;
  if (plan.counter) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* in_memory = reinterpret_cast<std::uint64_t*>(layout::loop_count);
    *(plan.counter->gpr ? &registers.gprs[*plan.counter->gpr] : in_memory) =
        -plan.counter->step * (run.iterations + extra_trips);
  }
  cyclecast_enter(&registers, run.program.entry());
}

std::string Trial::explain(const Fault& fault, const Run& run) const {
  const std::optional<std::size_t> index = run.program.step_at(fault.instruction);
  return fmt::format("{} {}", index ? plan.steps[*index].name() : "the block", fault.describe());
}

Trial rehearse(ByteView block, const StartingValues& values) {
  return Rehearsal(block, values).finish();
}

}  // namespace cyclecast::timing
