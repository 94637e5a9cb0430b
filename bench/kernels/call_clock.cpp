// A job is run whole and half, and the difference is free of the cost of starting it. The time
// comes from the operating system, and a chain of multiplies turns it into cycles. The jobs take
// turns of a few milliseconds, spread over seconds. A turn counts only if nops ran at their best
// rate before and after it, which they cannot beside a sibling thread. Other noise only adds time,
// so the fastest timings of a turn count, and then the faster turns.
#include "kernels/call_clock.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/error.h"

namespace cyclecast::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t turns_wanted = 12;
constexpr std::chrono::seconds longest_wait{240};

template <class Action>
double nanoseconds_of(const Action& action) {
  const Clock::time_point start = Clock::now();
  action();
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

/// Returns the value that a tenth of the others are below.
double first_decile(std::vector<double>& values) {
  std::ranges::sort(values);
  return values[values.size() / 10];
}

double nanoseconds_per_cycle() {
  // A multiply takes three cycles on every core since Nehalem and Zen, but for Intel's small ones.
  constexpr int multiply_cycles = 3;
  constexpr int multiplies = 5000;
  const auto time_chain = [](int length) {
    return nanoseconds_of([&] {
      std::uint64_t product = 3;
      for (int done = 0; done < length; ++done) asm volatile("imul %0, %0" : "+r"(product));
    });
  };
  std::vector<double> once;
  std::vector<double> twice;
  for (int attempt = 0; attempt < 10; ++attempt) {
    once.push_back(time_chain(multiplies));
    twice.push_back(time_chain(2 * multiplies));
  }
  return (first_decile(twice) - first_decile(once)) / (multiplies * multiply_cycles);
}

double nanoseconds_of_nops() {
  std::array<double, 9> timings{};
  for (double& timing : timings)
    timing = nanoseconds_of([] {
      for (int trip = 0; trip < 200; ++trip) asm volatile(".rept 190; nopl 1(%rax); .endr");
    });
  std::ranges::sort(timings);
  return timings[timings.size() / 2];
}

struct Turn {
  double whole;  ///< These two are in cycles.
  double half;
  double nop_cycles;
};

Turn take_turn(const Job& job, std::chrono::microseconds turn_length) {
  const double nops_before = nanoseconds_of_nops();
  std::vector<double> whole;
  std::vector<double> half;
  for (const auto end = Clock::now() + turn_length; whole.size() < 10 || Clock::now() < end;) {
    whole.push_back(nanoseconds_of([&] { job(Part::whole); }));
    half.push_back(nanoseconds_of([&] { job(Part::half); }));
  }
  const double cycle = nanoseconds_per_cycle();
  return {first_decile(whole) / cycle, first_decile(half) / cycle,
          std::max(nops_before, nanoseconds_of_nops()) / cycle};
}

/// Keeps the turns in which the core was as free as it has ever been seen to be.
std::vector<Turn> undisturbed(std::vector<Turn> turns, double best_nop_cycles) {
  std::erase_if(turns, [&](const Turn& turn) { return turn.nop_cycles > 1.05 * best_nop_cycles; });
  return turns;
}

double figure_of(std::vector<Turn> turns) {
  std::ranges::sort(turns, {}, [](const Turn& turn) { return turn.whole + turn.half; });
  turns.resize((turns.size() + 1) / 2);
  const auto difference = [](const Turn& turn) { return turn.whole - turn.half; };
  std::ranges::sort(turns, {}, difference);
  return 2 * difference(turns[turns.size() / 2]);
}

}  // namespace

std::vector<double> cycles_of_jobs(std::size_t count, const std::function<Job(std::size_t)>& set_up,
                                   std::chrono::microseconds turn_length) {
  std::vector<std::vector<Turn>> turns(count);
  std::vector<double> nop_cycles;
  // One lucky timing must not set the standard, so the best few are passed over.
  const auto best_nop_cycles = [&] {
    std::ranges::sort(nop_cycles);
    return nop_cycles[std::min(count / 4, nop_cycles.size() - 1)];
  };
  const Clock::time_point deadline = Clock::now() + longest_wait;
  for (std::size_t round = 0, taken = 1; taken > 0; ++round) {
    if (Clock::now() > deadline) fail("another thread keeps sharing the core; try again later");
    const double best = round < 2 * turns_wanted ? 0 : best_nop_cycles();
    taken = 0;
    for (std::size_t index = 0; index < count; ++index) {
      if (undisturbed(turns[index], best).size() >= turns_wanted) continue;
      nop_cycles.push_back(
          turns[index].emplace_back(take_turn(set_up(index), turn_length)).nop_cycles);
      ++taken;
    }
  }
  std::vector<double> results;
  results.reserve(turns.size());
  for (const std::vector<Turn>& all : turns)
    results.push_back(figure_of(undisturbed(all, best_nop_cycles())));
  return results;
}

}  // namespace cyclecast::bench
