// SPDX-License-Identifier: GPL-2.0-or-later
// A value that comes from a miss has a time of arrival, which passes on to every value that is
// computed from it, through registers and through memory. A load cannot start before its address
// has arrived. That is what tells a walk along a linked list from a gather.
//
// The prefetchers move no lines here. A miss that one of them would have predicted is counted as
// prefetched, and takes no time.
#include "memory.h"

#include "pages.h"

namespace cyclecast::recorder {
namespace {

constexpr std::array<Time, 4> latencies = {
    Time(recording::reference_l2_cycles) * slots_per_cycle,
    Time(recording::reference_l3_cycles) * slots_per_cycle,
    Time(recording::reference_memory_cycles) * slots_per_cycle, 0};
constexpr Time second_tlb_latency = 7 * slots_per_cycle;
/// The read of the page's own entry comes on top.
constexpr Time page_walk_latency = 20 * slots_per_cycle;
constexpr std::int64_t longest_prefetched_stride = 2048;

/// By bit of Sources. Only those in `late_sources` hold.
std::array<Time, 64> arrivals;
Sources late_sources;

/// Lines on their way to L1, and words whose stored value is yet to arrive.
struct Arrival {
  Addr key;
  Time time;
  Level level;
  bool is_awaited;
};
std::array<Arrival, 256> line_arrivals, word_arrivals;

Arrival& slot_in(std::array<Arrival, 256>& table, Addr key) { return table[scatter(key) >> 56]; }

Time arrival_of(Sources sources) {
  Time latest = 0;
  for (sources &= late_sources; sources != 0; sources &= sources - 1)
    latest = std::max(latest, arrivals[__builtin_ctzll(sources)]);
  return latest;
}

void set_arrival(int source, Time time) {
  arrivals[source] = time;
  late_sources = (late_sources & ~(Sources{1} << source)) | Sources{time > window.now()} << source;
}

/// Whether this is at least the third miss in a run of nearby lines, up or down.
bool continues_stream(Addr line) {
  struct RecentMiss {
    Addr line;
    int run;
  };
  static std::array<RecentMiss, 128> recent;
  const auto slot = [](Addr of) -> RecentMiss& { return recent[scatter(of) >> 57]; };
  int run = 0;
  for (const Addr near : {line - 1, line + 1, line - 2, line + 2})
    if (slot(near).line == near) run = std::max(run, std::min(slot(near).run + 1, 2));
  slot(line) = {line, run};
  return run == 2;
}

Time translate_slowly(Addr page, Site site) {
  count_event(site, Event::tlb_misses);
  if (caches.is_in_second_tlb(page)) return second_tlb_latency;
  count_event(site, Event::page_walks);
  // The entries of eight pages share a line, at an address that no program uses.
  const Level entry = caches.read_outer(Addr{1} << 31 | page >> 3);
  return page_walk_latency + latencies[int(entry)];
}

/// Notes a hit in L2 or L3 that a smaller cache would have missed.
void count_reach(Site site, Level level) {
  if (level == Level::memory || !caches.needed_more_than(4)) return;
  const Event first = caches.needed_more_than(2) ? Event::past_half_l2 : Event::past_quarter_l2;
  count_event(site, event_at(first, level));
}

/// Returns when the line arrives.
[[gnu::noinline]] Time miss_line(const Access& access, Addr line, Miss miss, bool is_strided,
                                 Time ready) {
  if (miss.level != Level::l1) {
    const bool is_streamed = continues_stream(line);
    if (is_streamed || is_strided) {
      count_event(miss.site, event_at(Event::prefetched_l2, miss.level));
      return ready;
    }
    const Event group = access.kind == Access::Kind::prefetch ? Event::prefetched_l2
                        : access.kind == Access::Kind::store  ? Event::store_l2
                        : ready > window.now()                ? Event::chained_l2
                                                              : Event::independent_l2;
    count_event(miss.site, event_at(group, miss.level));
    if (group != Event::prefetched_l2) count_reach(miss.site, miss.level);
  }
  miss.transfer = latencies[int(miss.level)];
  const bool is_awaited = access.kind != Access::Kind::prefetch;
  if (!is_awaited) miss.site = {};
  const Time arrival = window.start(miss, ready);
  if (miss.transfer > 0) slot_in(line_arrivals, line) = {line, arrival, miss.level, is_awaited};
  return arrival;
}

/// Returns when the line is there, for an address that is known at `ready`.
Time access_line(const Access& access, Addr line, Site site, bool is_strided, Time ready) {
  const Addr page = line >> (page_bits - line_bits);
  if (access.kind != Access::Kind::prefetch)
    touch_page(page, access.kind == Access::Kind::store ? PageState::writable : PageState::readable,
               site);
  else if (state_of_page(page) == PageState::absent)
    return ready;
  const Time translation = caches.is_in_first_tlb(page) ? 0 : translate_slowly(page, site);
  const Level level = caches.read_data(line);
  if (level != Level::l1 || translation > 0)
    ready = miss_line(access, line, {site, level, translation}, is_strided, ready);
  if (level != Level::l1 || !window.is_waiting()) return ready;
  Arrival& coming = slot_in(line_arrivals, line);
  if (coming.key != line || coming.time <= window.now()) return ready;
  // A software prefetch that came too late leaves the rest of its latency to the load.
  if (access.kind == Access::Kind::load && !std::exchange(coming.is_awaited, true))
    window.await({site, coming.level, 0, latencies[int(coming.level)]}, coming.time);
  return std::max(ready, coming.time);
}

void play_access(Access& access, Addr address, Site site) {
  const std::int64_t stride = address - std::exchange(access.last_address, address);
  const bool is_strided = std::exchange(access.last_stride, stride) == stride && stride != 0 &&
                          std::max(stride, -stride) <= longest_prefetched_stride;
  const Time ready = arrival_of(access.address_sources);
  Time arrival = 0;
  for (Addr line = address >> line_bits; line << line_bits < address + access.size; ++line)
    arrival = std::max(arrival, access_line(access, line, site, is_strided, ready));
  if (!window.is_waiting()) return;
  const Addr word = address / 8;
  Arrival& stored = slot_in(word_arrivals, word);
  if (access.kind == Access::Kind::store)
    stored = {word, arrival_of(access.value_sources)};
  else if (access.kind == Access::Kind::load)
    set_arrival(access.result, stored.key == word ? std::max(arrival, stored.time) : arrival);
}

}  // namespace

void fetch_code(const Piece& piece, log::Id tally) {
  static Addr last_miss;
  for (Addr line = piece.address >> line_bits; line << line_bits < piece.end; ++line) {
    const Level level = caches.read_code(line);
    if (level == Level::l1) continue;
    touch_page(line >> (page_bits - line_bits), PageState::readable, {tally, 0});
    if (std::exchange(last_miss, line) == line - 1) continue;
    count_event({tally, 0}, event_at(Event::fetch_l2, level));
    count_reach({tally, 0}, level);
  }
}

Time access_data(const Piece& piece, Site start) {
  late_sources &= window.is_waiting() ? (Sources{1} << register_count) - 1 : 0;
  const Addr* address = accessed_addresses.data();
  for (Access& access : piece.accesses) {
    if (*address != 0)
      play_access(access, *address, {start.tally, std::uint16_t(start.offset + access.offset)});
    ++address;
  }
  if (late_sources == 0) return 0;
  const Time exit_arrival = arrival_of(piece.exit_sources);
  // Each write is in terms of the registers as they were before any of them.
  std::array<Time, register_count> written;
  for (const RegisterWrite& write : piece.writes) written[write.index] = arrival_of(write.sources);
  for (const RegisterWrite& write : piece.writes) set_arrival(write.index, written[write.index]);
  return exit_arrival;
}

}  // namespace cyclecast::recorder
