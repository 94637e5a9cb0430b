#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace cyclecast {

/// Runs `task(i)` for each i below `count`, `jobs` at a time, and gives the results to
/// `take(i, result)` in order, on this thread. An exception from either ends the work.
template <class Task, class Take>
void run_in_order(std::size_t count, std::size_t jobs, const Task& task, const Take& take) {
  std::vector<std::future<std::invoke_result_t<Task, std::size_t>>> started;
  for (std::size_t i = 0; i < count; ++i) {
    while (started.size() < std::min(count, i + jobs))
      started.push_back(std::async(std::launch::async, std::cref(task), started.size()));
    take(i, started[i].get());
  }
}

/// Runs `task(i, worker)` for each i below `count`, on `jobs` numbered workers that each take the
/// next i when they are free. An exception is passed on once all have stopped.
template <class Task>
void for_each_in_parallel(std::size_t count, std::size_t jobs, const Task& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t worker) {
    for (std::size_t i = next++; i < count; i = next++) task(i, worker);
    return true;
  };
  run_in_order(std::min(count, jobs), jobs, work, [](std::size_t, bool) {});
}

}  // namespace cyclecast
