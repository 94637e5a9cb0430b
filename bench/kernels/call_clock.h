// This is the clock that `measure` is checked against. It shares no code with src/timing, on
// purpose.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

namespace cyclecast::bench {

enum class Part { whole, half };
using Job = std::function<void(Part)>;

/// Returns the core cycles of each whole job, without the cost of starting it. `set_up` is given a
/// job's number before each of its turns. Throws Failure if the machine stays too busy.
std::vector<double> cycles_of_jobs(std::size_t count, const std::function<Job(std::size_t)>& set_up,
                                   std::chrono::microseconds turn_length);

}  // namespace cyclecast::bench
