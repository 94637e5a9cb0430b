#include "support/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "support/printable.h"

namespace cyclecast {
namespace {

/// Replaces the terminal's last line. It bypasses `stderr`, which filters out control characters.
void draw(const std::string& line) { dprintf(STDERR_FILENO, "\r%s\033[K", line.c_str()); }

}  // namespace

using namespace std::chrono_literals;

Progress::Progress(std::string title, std::size_t total)
    : title_(std::move(title)),
      total_(std::max<std::size_t>(total, 1)),
      next_draw_(std::chrono::steady_clock::now() + 500ms),
      on_terminal_(isatty(STDERR_FILENO)) {}

Progress::~Progress() {
  if (drawn_) draw("");
}

void Progress::advance(std::size_t steps) {
  done_ = std::min(done_ + steps, total_);
  if (!on_terminal_ || std::chrono::steady_clock::now() < next_draw_) return;
  next_draw_ = std::chrono::steady_clock::now() + 100ms;
  drawn_ = true;
  constexpr std::size_t width = 30;
  draw(fmt::format("{} [{:<{}}] {:3}%", printable(title_), std::string(width * done_ / total_, '#'),
                   width, 100 * done_ / total_));
}

}  // namespace cyclecast
