// Decides which CPUs a worker runs on.
#pragma once

namespace cyclecast::timing {

/// On a hybrid chip, confines this thread to the kind of core that x86::host() names. Throws
/// Failure if it may no longer run there.
void stay_on_one_kind_of_core();

/// Moves this thread to the next CPU that it may run on, where the sibling thread may be idle.
void move_to_next_cpu();

}  // namespace cyclecast::timing
