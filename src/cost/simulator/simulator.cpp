// An out-of-order core always serves the older instruction first: at the renamer, at each port and
// at retirement. So nothing that happens to an instruction depends on a younger one, and the
// simulator can settle each instruction's whole life before it looks at the next. That gives the
// cycles that stepping every stage through every cycle would, in a fraction of the time.
//
// Take `imul rax, rax; imul rbx, rbx`, on a core whose one multiplier takes 3 cycles:
//
//                      renamed   operand ready   port free   result   retires
//   imul rax, rax         0            0             3          6        8
//   imul rbx, rbx         0            0             4          7        9
//   imul rax, rax         0            6             6          9       11
//
// Each row needs only those above it. Once the queues have filled, iterations retire at a steady
// pace, here every 3 cycles, and that pace is the prediction.
//
// Idioms, fusions and the store that each load reads are the same in every iteration, so they are
// resolved once, in the steps that the fast model uses too (bounds/steps.h).
#include "cost/simulator/simulator.h"

#include <cmath>

#include "cost/bounds/propagate.h"
#include "cost/simulator/dispatch_group.h"
#include "cost/simulator/front_end.h"
#include "cost/simulator/scheduler.h"
#include "cost/simulator/store_buffer.h"
#include "cost/simulator/workspace.h"

namespace cyclecast::cost {
namespace {

/// One operation's progress through the back end.
struct Execution {
  Cycle issued;
  Ticks address;
  Ticks loaded = 0;
  Ticks operands = 0;  ///< When it could have started, had a port been free.
  Ticks result = 0;
  Ticks stored = 0;  ///< When its store has both its address and its data.
  Cycle first_port = 0;
  Cycle finished = 0;
  PortSet memory_ports = 0;
  PortSet other_ports = 0;
};

class Pipeline {
 public:
  Pipeline(const Analysis& analysis, const CpuModel& cpu, const Parameters& core,
           CoreWorkspace& workspace) noexcept
      : renamed_(analysis.renamed),
        core_(core),
        operations_(split_into_micro_ops(renamed_, cpu, workspace.operations)),
        front_end_(renamed_, core),
        renamer_(core.rename_width),
        scheduler_(operations_, cpu, core, workspace.calendar),
        stores_(analysis.memory, core),
        retirement_(core.retire_width > 0 ? core.retire_width : core.window),
        window_(core.window),
        integer_registers_(core.integer_registers),
        vector_registers_(core.vector_registers),
        loads_(core.load_queue),
        retire_delay_(static_cast<Cycle>(core.retire_delay)) {
    if ((renamed_.traits & x86::vector) && core.bypass + core.adder_bypass > 0)
      bypasses_.emplace(renamed_, core);
    if (core.limits_dispatch > 0) group_.emplace(cpu);
  }

  /// Runs one iteration, and returns when it ends. `watch` sees each operation before it writes.
  template <class Watch>
  [[gnu::flatten]] Ticks iterate(Watch watch) noexcept {
    for (Operation& operation : operations_) {
      const bool is_last = &operation == &operations_.back();
      Execution execution = {issue(operation, is_last)};
      execute(operation, execution);
      const Cycle retired = retire(operation, execution);
      watch(operation, execution, retired);
      write_results(operation, execution);
    }
    if (renamed_.mode == Mode::loop) renamer_.end_group(to_ticks(core_.loop_rounding));
    if (renamed_.mode == Mode::call) ready_.fill(0);
    if (renamed_.x87_pushes != 0) {
      const auto stack = std::span(ready_).subspan(x86::location::first_x87);
      std::ranges::rotate(stack, stack.begin() + (-renamed_.x87_pushes & 7));
    }
    ++iteration_;
    return std::max(start_of(retirement_.pass(0)), stores_.drained());
  }

  /// How far retirement is behind the renamer.
  Cycle lag() const noexcept { return retirement_.next_cycle() - renamer_.next_cycle(); }
  Ticks ready(x86::Location where) const noexcept { return ready_[where]; }

 private:
  Cycle issue(const Operation& operation, bool is_last) noexcept {
    const x86::Instruction& instruction = *operation.instruction;
    Cycle cycle = std::max({front_end_.deliver(operation, is_last), scheduler_.now(),
                            window_.room_for(operation.window_entries)});
    if (operation.integer_results > 0)
      cycle = std::max(cycle, integer_registers_.room_for(operation.integer_results));
    if (operation.vector_results > 0) cycle = std::max(cycle, vector_registers_.room_for(1));
    if (instruction.has(x86::loads)) cycle = std::max(cycle, loads_.room_for(1));
    if (instruction.has(x86::stores)) cycle = std::max(cycle, stores_.room());
    // The core saves or restores the upper halves in microcode, once all older work has retired.
    if (operation.step->changes_vector_state) [[unlikely]]
      cycle = std::max(cycle, transition_ += std::lround(core_.sse_transition));
    renamer_.wait_until(cycle);
    scheduler_.advance_to(renamer_.next_cycle());
    scheduler_.enter_slot(renamer_.used());
    if (group_) scheduler_.advance_to(group_->join(operation, scheduler_.now()));
    renamer_.wait_until(scheduler_.now());
    const Cycle issued = scheduler_.now();
    front_end_.release(operation, renamer_.pass(operation.slots));
    return issued;
  }

  Ticks operands_ready(const Operation& operation, Ticks loaded) const noexcept {
    const Step& step = *operation.step;
    const auto ready_after = [&](auto arrival) {
      Ticks time =
          std::max(loaded, arrival(step.operands.destination) + operation.destination_delay);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < step.operands.sources.size(); ++i)
        time = std::max(time, arrival(step.operands.sources[i]) + operation.source_delays[i]);
      return time;
    };
    if (!bypasses_) return ready_after([&](x86::Location where) { return ready_[where]; });
    return ready_after([&](x86::Location where) {
      return ready_[where] + to_ticks(bypasses_->delay(where, step));
    });
  }

  /// Reserves ports for the micro-ops of one role, and returns when the first and the last of them
  /// start.
  std::pair<Ticks, Ticks> book(Role role, Ticks ready, Work*& work, const Work* end,
                               Execution& execution) noexcept {
    if (work == end || work->role != role) return {ready, ready};
    Cycle first = std::numeric_limits<Cycle>::max(), last = 0;
    for (; work != end && work->role == role; ++work) {
      for (int count = work->take(); count > 0; --count) {
        const auto [cycle, port] = scheduler_.book(work->ports, cycle_of(std::max(ready, fence_)),
                                                   role != Role::second_result);
        first = std::min(first, cycle);
        last = std::max(last, cycle);
        const bool computes = role >= Role::held_unit && role <= Role::second_result;
        (computes ? execution.other_ports : execution.memory_ports) |= port;
      }
    }
    if (last == 0) return {ready, ready};
    execution.finished = std::max(execution.finished, last + 1);
    return {std::max(ready, start_of(first)), std::max(ready, start_of(last))};
  }

  /// When the load's bank of the cache can serve it.
  Ticks bank_turn(const Operation& load) noexcept {
    if (load.bank == no_bank) return 0;
    Ticks& next = bank_free_[load.bank];
    next = std::max(next, start_of(scheduler_.first_start()));
    return std::exchange(next, next + to_ticks(core_.same_bank_load));
  }

  void execute(Operation& operation, Execution& execution) noexcept {
    const Step& step = *operation.step;
    const x86::Instruction& instruction = *operation.instruction;
    Work* work = operation.work.data();
    const Work* const end = work + operation.work_count;
    const auto start = [&](Role role, Ticks ready) {
      return book(role, ready, work, end, execution);
    };

    execution.address = execution.loaded = start_of(execution.issued);
    if (instruction.has(x86::loads | x86::stores)) {
      execution.address =
          std::max({execution.address, ready_[step.operands.base], ready_[step.operands.index]});
      if (core_.gather_delay > 0 && is_gather(instruction)) [[unlikely]]
        execution.address = std::max(
            execution.address, start_of(retirement_.next_cycle()) + to_ticks(core_.gather_delay));
      const auto [first, last] =
          start(Role::load, std::max(execution.address, bank_turn(operation)));
      execution.first_port = cycle_of(first);
      execution.loaded = std::max(execution.loaded, first + operation.load_latency);
      if (step.stores_back > 0)
        execution.loaded = stores_.forward(operation, execution.loaded, execution.issued);
      execution.stored = start(Role::store_address, execution.address).second;
    }

    execution.operands = operands_ready(operation, execution.loaded);
    const Ticks unit_free = start(Role::held_unit, execution.operands).first;
    // The tables do not say which micro-op needs which. The measured latency already holds any wait
    // of one for another, so it counts from the first.
    const Ticks first = start(Role::compute, unit_free).first;
    start(Role::second_result, first);
    execution.result = first + operation.latency;
    // The renamer's sum does not wait for a port, which only computes the flags.
    if (operation.latency < one && instruction.has(x86::adds_constant))
      execution.result = execution.operands + operation.latency;
    if (execution.other_ports != 0 || !instruction.has(x86::loads | x86::stores))
      execution.first_port = cycle_of(first);
    if (instruction.has(x86::stores))
      execution.stored =
          std::max(execution.stored, start(Role::store_data, execution.result).second);
    if (instruction.has(x86::fences)) [[unlikely]]
      execution.result = fence_ =
          std::max(execution.result, last_result_ + to_ticks(core_.fence_delay));
    else if (execution.other_ports | execution.memory_ports)
      last_result_ = std::max(last_result_, execution.result);
    execution.finished = std::max(execution.finished, cycle_of(execution.result));
  }

  Cycle retire(const Operation& operation, const Execution& execution) noexcept {
    retirement_.wait_until(execution.finished + retire_delay_);
    const Cycle retired = retirement_.pass(operation.slots);
    window_.take(operation.window_entries, retired + 1);
    integer_registers_.take(operation.integer_results, retired + 1);
    vector_registers_.take(operation.vector_results, retired + 1);
    loads_.take(operation.instruction->has(x86::loads), retired + 1);
    if (operation.instruction->has(x86::stores))
      stores_.add(operation, iteration_, execution.stored, retired);
    if (operation.step->changes_vector_state) transition_ = execution.issued;
    return retired;
  }

  void write_results(const Operation& operation, const Execution& execution) noexcept {
    const x86::Operands& operands = operation.step->operands;
    if (operation.instruction->has(x86::swaps) && operands.sources[0] != x86::location::none)
        [[unlikely]] {
      const Ticks delay = execution.result - execution.operands;
      std::swap(ready_[operands.destination] += delay, ready_[operands.sources[0]] += delay);
      return;
    }
#pragma GCC unroll 6
    for (std::size_t i = 1; i < operands.results.size(); ++i)
      ready_[operands.results[i]] = execution.result + operation.second_result_latency;
    ready_[operands.results[0]] = execution.result;
    if (bypasses_) bypasses_->note(*operation.step);
  }

  const Renamed& renamed_;
  const Parameters& core_;
  std::span<Operation> operations_;
  FrontEnd front_end_;
  Stage renamer_;
  Scheduler scheduler_;
  StoreBuffer stores_;
  Stage retirement_;
  Queue window_;
  Queue integer_registers_;
  Queue vector_registers_;
  Queue loads_;
  Cycle retire_delay_;
  std::optional<Bypasses> bypasses_;
  std::optional<DispatchGroup> group_;
  std::array<Ticks, x86::location::count> ready_{};
  std::array<Ticks, no_bank> bank_free_{};
  Ticks last_result_ = 0;
  Ticks fence_ = 0;  ///< Nothing younger than the last lfence starts before this.
  Cycle transition_ = 0;
  std::int64_t iteration_ = 0;
};

/// The slope of a line through the ends of iterations, each of which is rounded to a whole cycle.
class Slope {
 public:
  void add(Ticks end) noexcept {
    sum_ += end;
    moment_ += count_++ * end;
  }

  float cycles() const noexcept {
    return static_cast<float>(12 * (moment_ - sum_ * (count_ - 1) / 2) /
                              (count_ * (count_ * count_ - 1)) / one);
  }

 private:
  double count_ = 0, sum_ = 0, moment_ = 0;
};

/// Runs the pipeline until its queues have stopped filling, and then until the cycles per iteration
/// have settled.
template <class Watch>
float find_pace(Pipeline& pipeline, const Analysis& analysis, const Parameters& core,
                Watch watch) noexcept {
  const float slots = analysis.renamed.slots;
  const auto iterations_for = [&](float micro_ops) {
    return static_cast<int>(std::ceil(micro_ops / slots));
  };
  constexpr float micro_ops_in_step = 32;
  const int step = iterations_for(micro_ops_in_step);
  for (Cycle before = -1, count = 0; count <= iterations_for(core.window); count += step) {
    for (int i = 0; i < step; ++i) pipeline.iterate(watch);
    if (const Cycle lag = pipeline.lag(); lag <= std::exchange(before, lag)) break;
  }

  // A result equal to the largest bound is known at once. Any other comes from conflicts that
  // differ from one iteration to the next, and needs a longer run.
  constexpr float tolerance = 0.003F;
  constexpr float least_micro_ops = 64, most_micro_ops = 4000, enough_iterations = 16;
  const int longest = std::max(
      iterations_for(std::clamp(enough_iterations * slots, core.window, most_micro_ops)), 2);
  Slope slope;
  for (int count = 1;; ++count) {
    slope.add(pipeline.iterate(watch));
    if (count > longest) return slope.cycles();
    if (count > 3 && count * slots >= least_micro_ops &&
        std::abs(slope.cycles() - analysis.largest_bound) < tolerance * analysis.largest_bound)
      return analysis.largest_bound;
  }
}

/// What the operation last waited for. `writers` has the last writer of each location.
void find_wait(const Operation& operation, const Execution& execution, const Pipeline& pipeline,
               Cycle first_start, std::span<const std::size_t> writers, Passage& passage) {
  const Step& step = *operation.step;
  const bool is_plain_access = execution.other_ports == 0 && execution.memory_ports != 0;
  const Ticks ready = is_plain_access ? execution.address : execution.operands;
  const auto latest_of = [&](std::initializer_list<x86::Location> places) {
    passage.wait = Wait::operand;
    passage.producer = writers[std::ranges::max(
        places, {}, [&](x86::Location where) { return pipeline.ready(where); })];
  };
  const auto& [sources, results, destination, base, index] = step.operands;
  const bool waits_for_load = operation.load_latency >= 0 && execution.loaded >= execution.operands;
  if (passage.started > std::max(cycle_of(ready), first_start))
    passage.wait = Wait::port;
  else if (waits_for_load && step.stores_back > 0 &&
           cycle_of(execution.loaded - operation.load_latency) >
               std::max(cycle_of(execution.address), first_start))
    passage.wait = Wait::store_forwarding;
  else if ((is_plain_access || waits_for_load) && cycle_of(execution.address) > first_start)
    latest_of({base, index});
  else if (waits_for_load && !is_plain_access)
    passage.wait = Wait::load;
  else if (cycle_of(ready) > first_start)
    latest_of({sources[0], sources[1], sources[2], sources[3],
               step.destination_latency >= 0 ? destination : x86::location::none});
}

}  // namespace

float simulate(const Analysis& analysis, const CpuModel& cpu, const Parameters& core,
               CoreWorkspace& workspace) noexcept {
  Pipeline pipeline(analysis, cpu, core, workspace);
  return find_pace(pipeline, analysis, core, [](const auto&...) {});
}

std::vector<Passage> trace(const Analysis& analysis, const CpuModel& cpu, std::size_t iterations,
                           CoreWorkspace& workspace) {
  const x86::Block block = analysis.renamed.block;
  Pipeline pipeline(analysis, cpu, cpu.parameters, workspace);
  std::vector<Passage> passages;
  passages.reserve(iterations * block.size());
  std::array<std::size_t, x86::location::count> writers{};
  bool is_shown = false;
  const auto watch = [&](const Operation& operation, const Execution& execution, Cycle retired) {
    if (operation.step == &analysis.renamed.call) return;
    if (is_shown) {
      Passage& passage = passages.emplace_back(
          Passage{execution.issued, execution.first_port, execution.finished, retired,
                  execution.memory_ports, execution.other_ports & ~cpu.held_units});
      find_wait(operation, execution, pipeline,
                execution.issued + static_cast<Cycle>(cpu.parameters.schedule_delay), writers,
                passage);
      // The first of a fused pair has reserved the port, which the explanation gives to the jump.
      if (operation.instruction->has(x86::conditional_jump) &&
          operation.instruction != block.data() && operation.step[-1].is_fused)
        passage.other_ports = std::exchange(passages[passages.size() - 2].other_ports, 0);
    }
    for (const x86::Location result : operation.step->operands.results)
      writers[result] = operation.instruction - block.data();
  };
  find_pace(pipeline, analysis, cpu.parameters, watch);
  is_shown = true;
  for (std::size_t i = 0; i < iterations; ++i) pipeline.iterate(watch);
  return passages;
}

}  // namespace cyclecast::cost
