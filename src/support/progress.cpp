#include "support/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace cyclecast {

using namespace std::chrono_literals;

Progress::Progress(std::string title, std::size_t total)
    : title_(std::move(title)),
      total_(std::max<std::size_t>(total, 1)),
      next_draw_(std::chrono::steady_clock::now() + 500ms),
      on_terminal_(isatty(STDERR_FILENO)) {}

Progress::~Progress() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void Progress::advance(std::size_t steps) {
  done_ = std::min(done_ + steps, total_);
  if (!on_terminal_ || std::chrono::steady_clock::now() < next_draw_) return;
  next_draw_ = std::chrono::steady_clock::now() + 100ms;
  drawn_ = true;
  constexpr std::size_t width = 30;
  fmt::print(stderr, "\r{} [{:<{}}] {:3}%\033[K", title_, std::string(width * done_ / total_, '#'),
             width, 100 * done_ / total_);
}

}  // namespace cyclecast
