// The child's three streams are files in memory rather than pipes, so nothing can deadlock and
// there is nothing to do but wait for it. It gets a process group of its own, so that its children
// can be ended with it.
#include "support/process/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>

#include "support/error.h"
#include "support/files.h"
#include "support/postponed_signals.h"
#include "support/process/watchdog.h"

namespace cyclecast {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) fail("cannot run a program: {}", std::strerror(errno));
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }
  std::string contents() const { return read_file(fmt::format("/proc/self/fd/{}", number_)); }

 private:
  int number_;
};

Descriptor memory_file() { return Descriptor(memfd_create("cyclecast", MFD_CLOEXEC)); }

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry)
    if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i)
    pointers[i] = const_cast<char*>(strings[i].c_str());
  return pointers;
}

pid_t spawn(const Command& command, const sigset_t& mask, int in, int out, int err) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  // Only the terminal's own group may read from it, so a child that shares it stays in ours.
  posix_spawnattr_setflags(
      &attributes, POSIX_SPAWN_SETSIGMASK | (command.shares_streams ? 0 : POSIX_SPAWN_SETPGROUP));
  if (!command.shares_streams) {
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  }
  std::vector<std::string> arguments = command.arguments;
  if (!command.folder.empty()) {
#ifdef CYCLECAST_OLD_GLIBC  // Its posix_spawn cannot change the folder.
    arguments.insert(arguments.begin(),
                     {"/bin/sh", "-c", R"(CDPATH= cd -P -- "$0" && exec "$@")", command.folder});
#else
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
#endif
  }
  const std::string& program = arguments.at(0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, &attributes,
                                 null_terminated(arguments).data(),
                                 null_terminated(environment_of(command)).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error) fail("cannot run {}: {}", program, std::strerror(error));
  return child;
}

bool ends_within(pid_t child, std::chrono::milliseconds limit) {
  const Descriptor process(syscall(SYS_pidfd_open, child, 0));
  pollfd ended{.fd = process.number(), .events = POLLIN};
  return TEMP_FAILURE_RETRY(poll(&ended, 1, limit.count())) > 0;
}

double seconds(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

ProcessResult run_process(const Command& command) {
  const Descriptor in = memory_file(), out = memory_file(), err = memory_file();
  if (pwrite(in.number(), command.input.data(), command.input.size(), 0) !=
      std::ssize(command.input))
    fail("cannot pass its input to {}: {}", command.arguments.at(0), std::strerror(errno));
  Watched::prepare();
  std::optional<PostponedSignals> until_watched(std::in_place);
  const pid_t child =
      spawn(command, until_watched->earlier_mask(), in.number(), out.number(), err.number());
  const pid_t family = command.shares_streams ? child : -child;
  const Watched watched(family);
  until_watched.reset();

  const bool timed_out = command.time_limit.count() > 0 && !ends_within(child, command.time_limit);
  if (timed_out) kill(family, SIGKILL);
  int status = 0;
  rusage usage{};
  if (TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage)) < 0)
    fail("cannot wait for {}: {}", command.arguments[0], std::strerror(errno));
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .timed_out = timed_out,
          .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
          .out = out.contents(),
          .err = err.contents()};
}

std::string output_of(const Command& command) {
  ProcessResult result = run_process(command);
  if (result.status == 0) return std::move(result.out);
  if (result.timed_out)
    fail("{} did not end within {} s", command.arguments[0], command.time_limit.count() / 1000.0);
  result.err.erase(result.err.find_last_not_of('\n') + 1);
  fail("{} failed with status {}{}{}", command.arguments[0], result.status,
       result.err.empty() ? "" : ":\n", result.err);
}

std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace cyclecast
