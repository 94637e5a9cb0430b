// SPDX-License-Identifier: GPL-2.0-or-later
// Where a piece's jump has gone is known only when the next piece has run. So each call of
// `ran_piece` first settles the last piece's exit, and then counts the new piece.
#include "execution.h"

#include <sys/syscall.h>

#include <ctime>

#include "call_stack.h"
#include "memory.h"
#include "predictor.h"

namespace cyclecast::recorder {
namespace {

/// A jump that lowers the stack pointer by more than this has gone to another stack.
constexpr Addr largest_drop_at_jump = 8192;

/// A thread, or a signal handler that has interrupted one.
struct Strand {
  CallStack stack;
  Piece* last;
  Addr last_stack_pointer;
  Site site;  ///< The last instruction.
  std::uint32_t generation;
  Time exit_arrival;
  Entry entry;  ///< A region that has just begun leaves this for the next piece.
  bool is_in_string;
  Strand* interrupted;
};

Table<Strand*> strands;
Strand* running;
int live_threads;
/// How many more times a spinning thread may sleep, so that a thread that is waking can get ready.
int naps_left;
/// Coroutines' stacks, by the stack pointer with which they will resume.
Table<CallStack> suspended_stacks;
Table<log::Jump*> jumps;

void drop_innermost(Strand*& strand) {
  strand->stack.release();
  VG_(free)(std::exchange(strand, strand->interrupted));
}

void count_jump(Piece& from, Piece& to) {
  const std::uint64_t key = pair_key(id_of(from), id_of(to));
  if (from.successor != &to) {
    log::Jump*& jump = jumps[key];
    if (!jump) jump = append(log::Jump{{}, from.id, to.id}).record;
    from.successor = &to;
    from.jump = jump;
  }
  ++from.jump->count;
}

/// Valgrind runs one thread at a time, so a thread that waits for another would spin for the rest
/// of its turn. This ends the turn. If the turn comes straight back, the kernel has yet to run the
/// other thread, and a nap keeps the count of spins from depending on the machine's load.
void spin(Site site) {
  count_event(site, Event::spins);
  if (live_threads < 2) return;
  static const Strand* last_spinner;
  if (std::exchange(last_spinner, running) == running && naps_left > 0) {
    --naps_left;
    const std::timespec nap{.tv_nsec = 100'000};
    system_call(SYS_nanosleep, &nap);
  }
  const UInt blocks_left = 0;
  VG_(set_shadow_regs_area)(VG_(get_running_tid)(), 0,
                            offsetof(VexGuestAMD64State, host_EvC_COUNTER), sizeof blocks_left,
                            reinterpret_cast<const UChar*>(&blocks_left));
}

/// Follows a return or an indirect jump that may have gone far: a longjmp, an exception, or a
/// switch between coroutines.
[[gnu::noinline]] void move_stack_pointer(Addr stack_pointer) {
  const auto is_on = [&](const CallStack& stack) {
    return !stack.is_empty() && stack.top() < stack_pointer && stack_pointer <= stack.highest();
  };
  if (!is_on(running->stack) && running->interrupted && is_on(running->interrupted->stack)) {
    drop_innermost(running);
    strands[VG_(get_running_tid)()] = running;
  }
  CallStack& stack = running->stack;
  if (!suspended_stacks.find(stack_pointer).is_empty() || stack_pointer > stack.highest() ||
      stack_pointer + largest_drop_at_jump < std::min(running->last_stack_pointer, stack.top())) {
    CallStack resumed = std::exchange(suspended_stacks[stack_pointer], {});
    std::exchange(suspended_stacks[stack.top() + sizeof(Addr)], stack).release();
    stack = resumed;
  }
  stack.refresh();
  if (!stack.is_empty()) stack.unwind(stack_pointer);
}

/// Returns whether the last piece has ended in a call.
bool settle_exit(Piece& last, Piece& next, Addr stack_pointer) {
  const Exit exit = last.exit;
  const bool is_call = exit == Exit::call || exit == Exit::indirect_call;
  const Site site = running->site;
  const bool is_guessed =
      exit == Exit::branch || exit == Exit::indirect_jump || exit == Exit::indirect_call;
  if (is_guessed && !predict_jump(last, next.address)) {
    count_event(site,
                exit == Exit::branch ? Event::mispredicted_branches : Event::mispredicted_targets);
    window.mispredict(running->exit_arrival);
  }
  if (next.address != last.end || is_call || exit == Exit::indirect_jump) {
    remember_jump(last, next);
    if (exit != Exit::ret && site.tally != 0) count_jump(last, next);
  }
  if (exit == Exit::ret && stack_pointer == running->stack.top() + sizeof(Addr))
    running->stack.unwind(stack_pointer);
  else if (exit == Exit::ret ||
           (exit == Exit::indirect_jump && stack_pointer != running->last_stack_pointer))
    move_stack_pointer(stack_pointer);
  return is_call;
}

void refresh(Strand& strand) {
  if (strand.generation == log_generation) return;
  strand.generation = log_generation;
  strand.site = {};
  strand.stack.refresh();
}

}  // namespace

void ran_piece(Piece* piece, Addr stack_pointer) {
  refresh(*running);
  // Valgrind starts a string instruction again for each element.
  if (std::exchange(running->is_in_string, false) && piece->is_string &&
      piece->end == running->last->end)
    return;
  const bool is_repeat = running->last == piece;
  const bool is_called = running->last && settle_exit(*running->last, *piece, stack_pointer);
  Strand& strand = *running;
  Entry entry = is_called || strand.stack.is_empty() ? strand.stack.call(*piece, stack_pointer)
                                                     : strand.stack.follow(*piece, stack_pointer);
  entry = std::max(entry, std::exchange(strand.entry, Entry::none));
  const auto [tally, id] = strand.stack.tally_of(*piece);
  ++tally->count;
  if (entry != Entry::none) ++(entry == Entry::call ? tally->calls : tally->nested_calls);

  strand.last = piece;
  strand.last_stack_pointer = stack_pointer;
  strand.site = {id, piece->last_offset};
  fetch_code(*piece, id);
  strand.exit_arrival = access_data(*piece, {id, 0});
  window.issue(piece->instructions);
  if (piece->exit == Exit::pause || (is_repeat && piece->is_polling)) spin(strand.site);
}

void ran_string_element(Piece* element) {
  running->is_in_string = true;
  count_event(running->site, Event::string_elements);
  access_data(*element, running->site);
}

void met_undecodable(Addr address) {
  std::size_t size = VG_MAX_INSTR_SZB;
  while (size > 0 && !is_readable(address, size)) --size;
  const Origin origin = origin_of(address);
  const log::Code code{{}, origin.offset, id_of(origin.object)};
  log_header().unrunnable = append(code, in_program<UChar>(address), size).id;
}

void ran_marker(UWord is_begin, Addr name) {
  Region* const region = region_named(name);
  if (!region) return;
  if (is_begin)
    running->entry = running->stack.begin_region(*region);
  else if (!running->stack.end_region(*region) && !std::exchange(region->has_stray_end, true))
    append(log::StrayEnd{}, region->name, VG_(strlen)(region->name));
}

void start_thread(ThreadId thread) {
  strands[thread] = allocate<Strand>();
  log_header().threads = std::max<std::uint32_t>(log_header().threads, ++live_threads);
}

void end_thread(ThreadId thread) {
  while (strands[thread]) drop_innermost(strands[thread]);
  --live_threads;
}

void keep_only_one_thread() { live_threads = 1; }

void expect_waking_thread() { naps_left = 200; }

void switch_to_thread(ThreadId thread) { running = strands[thread]; }

void enter_signal_handler(ThreadId thread) {
  // A program may try an instruction, catch the signal, and go on without it.
  log_header().unrunnable = 0;
  auto* const handler = allocate<Strand>();
  handler->interrupted = std::exchange(strands[thread], handler);
}

void leave_signal_handler(ThreadId thread) {
  if (strands[thread]->interrupted) drop_innermost(strands[thread]);
}

Site last_site(ThreadId thread) {
  Strand* const strand = strands.find(thread);
  if (!strand) return {};
  refresh(*strand);
  return strand->site;
}

void forget_counts() {
  jumps.release();
  forget_contexts();
  window.drain();
}

}  // namespace cyclecast::recorder
