// The watchdog is one forked copy of this process, started on first use. It reads a socket, and
// keeps a list of what this process has made: "+1234" and "+/tmp/folder" add to the list, and
// "-1234" takes from it. The socket closes however this process ends. The watchdog then stops the
// children on its list, waits for them, and removes the folders. After a signal that can be caught,
// this process waits for all that, so its own caller finds nothing left.
//
// No library call does this job. PR_SET_PDEATHSIG reaches a child but not its children, such as the
// compilers that make starts. A signal handler cannot walk a folder, and never sees SIGKILL.
#include "support/process/watchdog.h"

#include <pthread.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <climits>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>
#include <vector>

#include "support/error.h"
#include "support/postponed_signals.h"

namespace cyclecast {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A child has this long to respond to each signal, since it may have files of its own to save.
constexpr auto time_to_obey = 5s;

// Both are guarded by PostponedSignals.
pid_t watchdog_process = 0;
int watchdog_socket = -1;

/// Maps each process that has not yet ended to its parent.
std::map<pid_t, pid_t> living_processes() {
  std::map<pid_t, pid_t> parents;
  std::error_code unreadable;
  for (const fs::path& folder : fs::directory_iterator("/proc", unreadable)) {
    const pid_t process = std::strtol(folder.filename().c_str(), nullptr, 10);
    std::string line;  // As in "1234 (any name) S 1200 …".
    if (process == 0 || !std::getline(std::ifstream(folder / "stat"), line, '\0')) continue;
    char state = 0;
    pid_t parent = 0;
    if (std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent && state != 'Z')
      parents[process] = parent;
  }
  return parents;
}

void add_descendants(std::set<pid_t>& family) {
  const std::map<pid_t, pid_t> parents = living_processes();
  for (std::size_t before = 0; std::exchange(before, family.size()) < family.size();)
    for (const auto& [process, parent] : parents)
      if (family.contains(parent)) family.insert(process);
}

/// Drops the processes that end, until none is left or their time is up.
void wait_for_end(std::set<pid_t>& processes) {
  const auto deadline = std::chrono::steady_clock::now() + time_to_obey;
  while (!processes.empty() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(10ms);
    const std::map<pid_t, pid_t> living = living_processes();
    std::erase_if(processes, [&](pid_t process) { return !living.contains(process); });
  }
}

/// A group is one of our own tools, and is killed if it ignores SIGTERM. Any other child is the
/// user's program. It gets the signal that was meant for it, then SIGTERM, but never SIGKILL.
void stop_children(const std::vector<pid_t>& children, int passed_signal) {
  std::set<pid_t> programs, everyone;
  for (const pid_t child : children) (child > 0 ? programs : everyone).insert(std::abs(child));
  add_descendants(programs);
  add_descendants(everyone);
  everyone.insert(programs.begin(), programs.end());
  for (const auto& [for_programs, for_groups] :
       {std::pair(passed_signal, SIGTERM), std::pair(SIGTERM, SIGKILL)}) {
    for (const pid_t child : children)
      if (child < 0) kill(child, for_groups);
    for (const pid_t process : everyone)
      if (programs.contains(process)) kill(process, for_programs);
    wait_for_end(everyone);
  }
}

[[noreturn]] void run_watchdog(int socket) {
  // It must outlive a signal to our process group, and must keep no caller waiting on a pipe.
  setsid();
  dup2(socket, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);

  std::multiset<std::string> names;
  int passed_signal = SIGTERM;
  std::array<char, PATH_MAX + 1> message;
  for (ssize_t size; (size = read(STDIN_FILENO, message.data(), message.size())) > 0;) {
    const std::string name(message.data() + 1, size - 1);
    if (message[0] == '+') names.insert(name);
    if (message[0] == '-') names.extract(name);
    if (message[0] == '!') passed_signal = static_cast<unsigned char>(name[0]);
  }
  std::vector<pid_t> children;
  for (const std::string& name : names)
    if (!name.starts_with('/')) children.push_back(std::stoi(name));
  if (!children.empty()) stop_children(children, passed_signal);
  std::error_code ignored;
  for (const std::string& name : names)
    if (name.starts_with('/')) fs::remove_all(name, ignored);
  _exit(0);
}

void tell_watchdog(std::string_view message) {
  TEMP_FAILURE_RETRY(send(watchdog_socket, message.data(), message.size(), MSG_NOSIGNAL));
}

void leave_watchdog() {
  if (watchdog_socket >= 0) close(watchdog_socket);
  watchdog_socket = -1;
  watchdog_process = 0;
}

void wait_for_watchdog() {
  const pid_t process = watchdog_process;
  leave_watchdog();
  if (process > 0) TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
}

void pass_on_signal(const siginfo_t& cause) {
  // Ctrl-C has already reached the user's program, and a second one might cut its clean-up short.
  const bool is_from_keyboard = cause.si_code == SI_KERNEL && cause.si_signo == SIGINT;
  const std::array<char, 2> message = {'!',
                                       static_cast<char>(is_from_keyboard ? 0 : cause.si_signo)};
  tell_watchdog({message.data(), message.size()});
  wait_for_watchdog();
}

void start_watchdog() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    before_fatal_signal(pass_on_signal);
    pthread_atfork(nullptr, nullptr, leave_watchdog);
    std::atexit([] {
      const PostponedSignals lock;
      wait_for_watchdog();
    });
  });
  std::array ends = {-1, -1};
  const pid_t process =
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
  if (process == 0) run_watchdog(ends[1]);
  const int error = errno;
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    fail("cannot start a process: {}", std::strerror(error));
  }
  watchdog_process = process;
  watchdog_socket = ends[0];
}

}  // namespace

void Watched::prepare() {
  const PostponedSignals lock;
  if (watchdog_process == 0) start_watchdog();
}

Watched::Watched(pid_t child) : Watched(fs::path(std::to_string(child))) {}

Watched::Watched(const fs::path& absolute_folder) : name_(absolute_folder) {
  const PostponedSignals lock;
  tell_watchdog('+' + name_);
}

Watched::~Watched() {
  const PostponedSignals lock;
  tell_watchdog('-' + name_);
}

}  // namespace cyclecast
