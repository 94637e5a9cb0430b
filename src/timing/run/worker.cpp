#include "timing/run/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <memory>

#include "support/error.h"
#include "timing/run/address_space.h"
#include "timing/run/migration.h"
#include "timing/run/sandbox.h"

namespace cyclecast::timing {
namespace {

constexpr double cpu_seconds_per_job = 2;

/// The child writes this and the parent reads it. The readings follow it in memory.
struct Mailbox {
  Reading* readings() { return reinterpret_cast<Reading*>(this + 1); }

  NoiseGate gate;
  std::atomic<std::size_t> done{0};
  Reading setup;  ///< This holds the error, if the child could not be set up.
};

[[noreturn]] void serve(Mailbox& mailbox, std::size_t count, const Job& job) noexcept {
  try {
    stay_on_one_kind_of_core();
    prepare_address_space();
    enter_sandbox();
  } catch (const std::exception& error) {
    mailbox.setup.set_error(error.what());
    _exit(1);
  }
  for (; mailbox.done < count; ++mailbox.done)
    mailbox.readings()[mailbox.done] = job(mailbox.done, mailbox.gate);
  _exit(0);
}

double cpu_seconds_of(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

enum class Ending { by_itself, time_limit, deadline };

/// `lifeline` is a pipe that only the child holds open.
Ending watch(pid_t child, int lifeline, const Mailbox& mailbox, Deadline deadline) {
  std::pair<std::size_t, std::size_t> last_progress;
  double progressed_at = 0;
  for (pollfd closed{lifeline, POLLIN, 0}; poll(&closed, 1, 50) <= 0;) {
    if (deadline && std::chrono::steady_clock::now() > *deadline) return Ending::deadline;
    const std::pair progress{mailbox.done.load(), mailbox.gate.naps()};
    if (std::exchange(last_progress, progress) != progress)
      progressed_at = cpu_seconds_of(child);
    else if (cpu_seconds_of(child) - progressed_at > cpu_seconds_per_job)
      return Ending::time_limit;
  }
  return Ending::by_itself;
}

Ending run_child(Mailbox& mailbox, std::size_t count, const Job& job, Deadline deadline) {
  std::array<int, 2> lifeline{};
  const pid_t child = pipe2(lifeline.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) fail("cannot start a process to run blocks in: {}", std::strerror(errno));
  if (child == 0) serve(mailbox, count, job);
  close(lifeline[1]);
  const Ending ending = watch(child, lifeline[0], mailbox, deadline);
  close(lifeline[0]);
  kill(child, SIGKILL);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return ending;
}

}  // namespace

std::vector<Reading> run_in_worker(std::size_t count, const Job& job, NoiseGate& gate,
                                   Deadline deadline) {
  const std::size_t size = sizeof(Mailbox) + count * sizeof(Reading);
  void* shared = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) fail("cannot share memory with a worker: {}", std::strerror(errno));
  const auto unmap = [size](Mailbox* mapped) { munmap(mapped, size); };
  const std::unique_ptr<Mailbox, decltype(unmap)> mailbox(new (shared) Mailbox{gate}, unmap);

  while (mailbox->done < count) {
    const Ending ending = run_child(*mailbox, count, job, deadline);
    if (mailbox->setup.error[0]) fail("{}", mailbox->setup.error.data());
    if (ending == Ending::deadline || mailbox->done >= count) break;
    Reading& lost = mailbox->readings()[mailbox->done++] = Reading{};
    lost.set_error(ending == Ending::time_limit
                       ? fmt::format("it ran past the time limit of {} s", cpu_seconds_per_job)
                       : "it crashed the process that ran it");
  }
  gate = mailbox->gate;
  return {mailbox->readings(), mailbox->readings() + std::min(mailbox->done.load(), count)};
}

}  // namespace cyclecast::timing
