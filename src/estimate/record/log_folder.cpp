#include "estimate/record/log_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "program/recording/counts.h"
#include "support/files.h"

namespace cyclecast::recording {
namespace {

using namespace std::chrono_literals;

/// A process that has run no instruction for this long is taken for a daemon.
constexpr auto longest_idle_time = 2s;

std::vector<std::filesystem::path> logs_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> logs;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder))
    if (path.extension() == ".log") logs.push_back(path);
  std::ranges::sort(logs);
  return logs;
}

bool is_locked(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool is_held = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return is_held;
}

/// `progress` becomes a hash of all that the running processes have counted.
Processes look_at_logs(const std::filesystem::path& folder, std::size_t& progress) {
  // The first program was started by us, and each of the others by an exec.
  Processes processes{.logs = logs_in(folder), .unlogged = 1};
  progress = processes.logs.size();
  for (const std::filesystem::path& path : processes.logs) {
    const bool is_running = is_locked(path);
    std::string contents;
    for (FileReader file(path); file.read_some(contents) && is_running;) continue;
    processes.running += is_running;
    progress += std::hash<std::string>()(contents);
    const std::optional<log::Header> header = header_of(contents, path);
    if (!header) continue;
    processes.unlogged += int{header->is_replaced} - int{!header->is_forked};
    if (header->exit_status >= 0) processes.exit_statuses.insert(header->exit_status);
    processes.is_cut_short |= header->is_cut_short;
    processes.is_concurrent |= header->is_forked || header->threads > 1;
  }
  return processes;
}

}  // namespace

Processes await_processes(const std::filesystem::path& folder, std::chrono::milliseconds limit) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Clock::time_point last_change = start;
  std::size_t progress = 0;
  for (auto pause = 5ms;; pause = std::min(2 * pause, 250ms)) {
    const std::size_t earlier = progress;
    Processes processes = look_at_logs(folder, progress);
    // A process may have forked and ended since the folder was listed.
    const bool have_ended =
        processes.running == 0 && processes.unlogged <= 0 && logs_in(folder) == processes.logs;
    const Clock::time_point now = Clock::now();
    if (progress != earlier) last_change = now;
    if (have_ended || processes.logs.empty() || now - last_change > longest_idle_time ||
        now - start > limit)
      return processes;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace cyclecast::recording
