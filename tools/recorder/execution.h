// SPDX-License-Identifier: GPL-2.0-or-later
// What the translated code calls after each piece, and the threads that it runs in.
#pragma once

#include "piece.h"

namespace cyclecast::recorder {

/// `stack_pointer` is as the piece found it.
void ran_piece(Piece* piece, Addr stack_pointer);
/// The string instruction that ended the last piece has handled one element.
void ran_string_element(Piece* element);
/// Valgrind is about to raise SIGILL, since it does not know the instruction at this address.
void met_undecodable(Addr address);
/// The last piece has ended in a marker of <cyclecast/region.h>.
void ran_marker(UWord is_begin, Addr name);

void start_thread(ThreadId thread);
void end_thread(ThreadId thread);
/// A fork leaves the child with one thread.
void keep_only_one_thread();
/// A system call may have started or woken another thread.
void expect_waking_thread();
void switch_to_thread(ThreadId thread);
void enter_signal_handler(ThreadId thread);
void leave_signal_handler(ThreadId thread);

/// The thread's last instruction. Its tally is 0 if there is none in this generation of the log.
Site last_site(ThreadId thread);

/// Drops all that refers to the last generation of the log.
void forget_counts();

}  // namespace cyclecast::recorder
