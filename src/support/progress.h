#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace cyclecast {

/// A progress bar on standard error. It is drawn only on a terminal, and only once the work has
/// taken long enough to need one. For one thread.
class Progress {
 public:
  Progress(std::string title, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::size_t steps = 1);

 private:
  std::string title_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point next_draw_;
  bool on_terminal_;
  bool drawn_ = false;
};

}  // namespace cyclecast
