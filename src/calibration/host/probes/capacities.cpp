// This is Henry Wong's method, with chains of square roots in place of cache misses. A loop has two
// independent chains, each followed by n fillers that each take an entry of one structure. While a
// chain runs, its fillers cannot retire. If they all fit, the other chain gets in behind them and
// the two overlap. If they do not, the loop takes up to twice as long.
//
// The knee is somewhat below the size, since the chains take entries too. So the size is the one
// with which the simulator, with only the limits found so far, has its knee at the same n.
#include "calibration/host/probes/capacities.h"

#include <fmt/core.h>

#include "calibration/host/probes/code.h"
#include "calibration/host/probes/reader.h"

namespace cyclecast::training {
namespace {

using cost::CpuModel;
using P = cost::Parameters;

/// A chain must outlast its fillers, and both chains must fit the smallest scheduler.
constexpr int roots_in_chain = 22;
/// Past the knee, a block takes this many times as long as the quickest, or is half way to the
/// slowest. Before it there is a gentle slope, on which the chains overlap only in part.
constexpr float knee_slowdown = 1.5;
/// A series that never gets this much slower has no knee.
constexpr float least_slowdown = 1.15;
constexpr int largest_size = 1024;
/// If no size brings the simulator this near to the timings, the knee has another cause.
constexpr float largest_knee_error = 0.1;

/// Returns the block that has this many fillers.
using Series = std::function<Bytes(int)>;

struct Knee {
  int count;
  std::vector<Bytes> around;  ///< Blocks on both sides of it.
};

/// Tries counts from `least` to `most` in coarse steps, and then fine ones within the step at which
/// `cost(count, cycles)` has risen for good.
std::optional<Knee> find_knee(const Series& series, int least, int most, Clock& clock,
                              const std::function<float(int, float)>& cost) {
  const auto time = [&](int from, int to, float factor) {
    std::map<int, float> costs;
    for (int count = from; count < to; count = std::max<int>(count * factor, count + 1))
      costs[count];
    std::vector<Bytes> blocks;
    blocks.reserve(costs.size());
    for (const auto& [count, unused] : costs) blocks.push_back(series(count));
    clock.time(blocks, Clock::typical);
    for (auto& [count, value] : costs) value = cost(count, clock.cycles(series(count)).value_or(0));
    std::erase_if(costs, [](const auto& entry) { return entry.second == 0; });
    return costs;
  };
  std::map<int, float> costs = time(least, most, 1.25);
  if (costs.size() < 3) return std::nullopt;
  const auto [quickest, base] =
      *std::ranges::min_element(costs, {}, &std::map<int, float>::value_type::second);
  const float slowest = costs.rbegin()->second;
  if (slowest < least_slowdown * base) return std::nullopt;
  const float threshold = std::min(knee_slowdown * base, (base + slowest) / 2);
  const auto first_slow = [&] {
    const auto is_slow = [&](const auto& entry) { return entry.second > threshold; };
    return std::adjacent_find(
        costs.find(quickest), costs.end(),
        [&](const auto& one, const auto& next) { return is_slow(one) && is_slow(next); });
  };
  if (first_slow() == costs.end()) return std::nullopt;
  costs.merge(time(std::prev(first_slow())->first, first_slow()->first, 1.03));
  const auto slow = first_slow();
  Knee knee{std::prev(slow)->first};
  for (const auto& [count, unused] : costs)
    if (std::abs(count - knee.count) < 3 + knee.count / 6) knee.around.push_back(series(count));
  return knee;
}

constexpr std::array all_sizes = {&P::window,
                                  &P::scheduler_size,
                                  &P::vector_scheduler_size,
                                  &P::memory_scheduler_size,
                                  &P::integer_registers,
                                  &P::vector_registers,
                                  &P::load_queue,
                                  &P::store_queue};

class Capacities {
 public:
  Capacities(CpuModel& cpu, Clock& clock) : cpu_(cpu), clock_(clock), reader_(cpu, clock) {}

  /// `{0}` in the fillers takes turns among free registers, and `{1}` is the chain's register. With
  /// `waits`, eax is the chain's result, which is 0.
  std::optional<Knee> knee_with(std::initializer_list<std::string_view> fillers,
                                bool waits = false) {
    std::array<Bytes, 2> chains;
    std::array<std::vector<Bytes>, 2> parts;
    for (int chain = 0; chain < 2; ++chain) {
      chains[chain] = repeated(code(fmt::format("sqrtss xmm{0}, xmm{0}", chain)), roots_in_chain);
      if (waits) chains[chain] = chains[chain] + code(fmt::format("movd eax, xmm{}", chain));
      for (int free = 8; free < 14; ++free)
        for (const std::string_view filler : fillers)
          parts[chain].push_back(code(fmt::format(fmt::runtime(filler), free, chain)));
    }
    const Series series = [&](int count) {
      return as_loop(chains[0] + in_turn(parts[0], count) + chains[1] + in_turn(parts[1], count));
    };
    return find_knee(series, 8, largest_size, clock_, [](int, float cycles) { return cycles; });
  }

  void set(float P::* member, const std::optional<Knee>& knee) {
    if (!knee) return;
    const Examples around = reader_.timed(knee->around);
    if (around.size() < 2) return;
    const P before = cpu_.parameters;
    // A size of 0 makes a scheduler a part of the main one, and must stay so.
    for (const auto other : all_sizes)
      if (cpu_.parameters.*other > 0 && std::ranges::count(found_, other) == 0)
        cpu_.parameters.*other = largest_size;
    // The simulator's choice of ports makes its time uneven, so every size nearby is tried.
    std::multimap<float, int> by_error;
    const int most = std::min(knee->count * 5 / 4 + 2 * roots_in_chain, largest_size);
    for (int size = knee->count * 3 / 4; size <= most; size += 1 + size / 100) {
      cpu_.parameters.*member = size;
      by_error.emplace(error_of_shape(around), size);
    }
    cpu_.parameters = before;
    const auto [least_error, best] = *by_error.begin();
    if (least_error > largest_knee_error) return;
    set_parameter(cpu_, member, best);
    found_.push_back(member);
  }

  /// Fillers of two kinds fill one scheduler as soon as those of one kind do, but two much later.
  void set_other_scheduler(float P::* member, const std::optional<Knee>& of_main,
                           std::string_view main_filler, std::string_view filler) {
    const std::optional<Knee> own = knee_with({filler}, true);
    const std::optional<Knee> both = knee_with({main_filler, filler}, true);
    if (!of_main || !own || !both) return;
    if (both->count < 1.4F * std::min(of_main->count, own->count))
      set_parameter(cpu_, member, 0);
    else
      set(member, own);
  }

 private:
  /// Only the shape counts, since the model's square root may be slower than that of a zero.
  float error_of_shape(const Examples& examples) const {
    std::vector<float> ratios;
    for (const Example& example : examples)
      ratios.push_back(std::log(reader_.simulate(example) / example.cycles));
    std::ranges::sort(ratios);
    float error = 0;
    for (const float ratio : ratios) error += std::abs(ratio - ratios[ratios.size() / 2]);
    return error / ratios.size();
  }

  CpuModel& cpu_;
  Clock& clock_;
  Reader reader_;
  std::vector<float P::*> found_;
};

/// Beyond the op cache, the loop's instructions come from the decoders. On Intel's cores those
/// stall at each 16-bit immediate, and AMD's are narrow. The instructions have four bytes, as real
/// code's do on average, so the size is what such code can use.
void probe_op_cache(CpuModel& cpu, Clock& clock) {
  const Bytes line = code("test si, 0x1234; xor r8d, r8d") + in_turn(fillers(), 14);
  constexpr int per_line = 16;
  const std::optional<Knee> knee =
      find_knee([&](int lines) { return as_loop(repeated(line, lines)); }, 16, 900, clock,
                [](int lines, float cycles) { return cycles / lines; });
  if (knee) set_parameter(cpu, &P::op_cache_size, per_line * knee->count);
}

}  // namespace

void probe_capacities(CpuModel& cpu, Clock& clock) {
  Capacities capacities(cpu, clock);
  constexpr std::string_view nop = "xchg ax, ax";
  constexpr std::string_view integer = "add r{0}d, edi";
  constexpr std::string_view vector = "pxor xmm{0}, xmm7";
  // Nops alone would do on Intel's cores, but AMD's keep several of them in one entry.
  capacities.set(&P::window, capacities.knee_with({nop, integer, nop, vector}));
  capacities.set(&P::integer_registers, capacities.knee_with({integer}));
  capacities.set(&P::vector_registers, capacities.knee_with({vector}));
  capacities.set(&P::load_queue, capacities.knee_with({"mov r{0}d, [rsi]"}));
  capacities.set(&P::store_queue, capacities.knee_with({"mov [rsi], edi"}));

  constexpr std::string_view waiting = "add r{0}d, eax";
  const std::optional<Knee> of_main = capacities.knee_with({waiting}, true);
  capacities.set_other_scheduler(&P::vector_scheduler_size, of_main, waiting,
                                 "pxor xmm{0}, xmm{1}");
  capacities.set_other_scheduler(&P::memory_scheduler_size, of_main, waiting,
                                 "mov r{0}d, [rsi + rax]");
  capacities.set(&P::scheduler_size, of_main);
  probe_op_cache(cpu, clock);
}

}  // namespace cyclecast::training
