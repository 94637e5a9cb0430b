// What happens when a signal such as SIGINT or SIGTERM is about to end the process.
#pragma once

#include <csignal>

namespace cyclecast {

/// While one of these lives, a signal that would end the process waits, whichever thread gets it.
/// They nest, but only one thread has any at a time, so they also serve as a lock. Once such a
/// signal is being handled, the constructor never returns. A signal that the program ignores, or
/// handles itself, is left to it.
class PostponedSignals {
 public:
  PostponedSignals();
  PostponedSignals(const PostponedSignals&) = delete;
  PostponedSignals& operator=(const PostponedSignals&) = delete;
  ~PostponedSignals();

  /// The thread's earlier signal mask, which a child process should start with.
  const sigset_t& earlier_mask() const { return earlier_mask_; }

 private:
  sigset_t earlier_mask_;
};

/// Sets the one function that runs before such a signal ends the process. It runs in the signal's
/// handler, so it may make only system calls.
void before_fatal_signal(void (*action)(const siginfo_t&));

}  // namespace cyclecast
