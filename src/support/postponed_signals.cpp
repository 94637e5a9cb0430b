// A thread postpones the signals by blocking them and taking a lock. The handler can then run only
// in another thread, where it waits for that lock, and keeps it until the process has ended.
#include "support/postponed_signals.h"

#include <poll.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <mutex>

namespace cyclecast {
namespace {

constexpr std::array fatal_signals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};

/// A mutex may not be used in a signal's handler.
std::atomic_flag is_postponing;
thread_local int postponing_depth = 0;
std::atomic<void (*)(const siginfo_t&)> last_action;

void lock_postponing() {
  while (is_postponing.test_and_set()) poll(nullptr, 0, /*milliseconds*/ 1);
}

sigset_t fatal_signal_set() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : fatal_signals) sigaddset(&set, signal);
  return set;
}

void end_by_signal(int signal, siginfo_t* cause, void*) {
  lock_postponing();
  if (const auto action = last_action.load()) action(*cause);
  std::signal(signal, SIG_DFL);
  std::raise(signal);  // It is delivered as this handler returns.
}

struct sigaction action_of(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action;
}

/// A forked child has neither the other threads nor anything to clean up.
void reset_after_fork() {
  if (postponing_depth == 0) is_postponing.clear();
  for (const int signal : fatal_signals)
    if (action_of(signal).sa_sigaction == end_by_signal) std::signal(signal, SIG_DFL);
}

void install_handlers() {
  static std::once_flag registered;
  std::call_once(registered, pthread_atfork, nullptr, nullptr, reset_after_fork);
  struct sigaction ending{};
  ending.sa_sigaction = end_by_signal;
  ending.sa_mask = fatal_signal_set();
  ending.sa_flags = SA_SIGINFO;
  for (const int signal : fatal_signals)
    if (action_of(signal).sa_handler == SIG_DFL) sigaction(signal, &ending, nullptr);
  // A write past the limit on file size also fails, and its message says more than the signal.
  // Child processes would inherit SIG_IGN, but they do not inherit a handler.
  if (action_of(SIGXFSZ).sa_handler == SIG_DFL) std::signal(SIGXFSZ, [](int) {});
}

}  // namespace

PostponedSignals::PostponedSignals() {
  const sigset_t blocked = fatal_signal_set();
  pthread_sigmask(SIG_BLOCK, &blocked, &earlier_mask_);
  if (postponing_depth++ > 0) return;
  lock_postponing();
  install_handlers();
}

PostponedSignals::~PostponedSignals() {
  if (--postponing_depth == 0) is_postponing.clear();
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

void before_fatal_signal(void (*action)(const siginfo_t&)) { last_action = action; }

}  // namespace cyclecast
