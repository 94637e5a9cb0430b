#include "timing/run/migration.h"

#include <sched.h>

#include <cerrno>
#include <cstring>

#include "support/error.h"
#include "x86/host.h"

namespace cyclecast::timing {

void stay_on_one_kind_of_core() {
  if (x86::host().cpus.empty()) return;
  cpu_set_t kind{};
  for (const int number : x86::host().cpus) CPU_SET(number, &kind);
  if (sched_setaffinity(0, sizeof kind, &kind) != 0)
    fail("cannot stay on the {} cores: {}", x86::host().name, std::strerror(errno));
}

void move_to_next_cpu() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  int next = sched_getcpu();
  do next = (next + 1) % CPU_SETSIZE;
  while (!CPU_ISSET(next, &allowed));
  cpu_set_t target;
  CPU_ZERO(&target);
  CPU_SET(next, &target);
  // The first call moves the thread at once, and the second leaves the scheduler free again.
  sched_setaffinity(0, sizeof target, &target);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace cyclecast::timing
