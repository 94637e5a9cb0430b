// SPDX-License-Identifier: GPL-2.0-or-later
#include "pages.h"

#include "containers.h"

namespace cyclecast::recorder {
namespace {

/// Linux maps this many pages of a file at one fault.
constexpr Addr pages_mapped_around = 16;
constexpr Addr lines_per_page = 1 << (page_bits - line_bits);

/// Holds every writable page. It spares a fork the search for them.
List<std::uint32_t> written_pages;

Addr pages_in(SizeT size) { return VG_ROUNDUP(size, 1 << page_bits) >> page_bits; }

void set_state(Addr page, PageState state) {
  PageState& present = state_of_page(page);
  // A store of the same value would make the table itself take memory.
  if (present == state) return;
  present = state;
  if (state == PageState::writable) written_pages.add(page % page_states.size());
}

}  // namespace

void fault_page(Addr page, PageState needed, Site site) {
  count_event(site, Event::page_faults);
  set_state(page, needed);
  const NSegment* const segment = VG_(am_find_nsegment)(page << page_bits);
  if (needed == PageState::readable && segment && segment->kind == SkFileC) {
    const Addr first = VG_ROUNDDN(page, pages_mapped_around);
    for (Addr other = std::max(first, segment->start >> page_bits);
         other < first + pages_mapped_around && other <= segment->end >> page_bits; ++other)
      set_state(other, std::max(state_of_page(other), needed));
    return;
  }
  // The kernel has just cleared or copied the page, and the fault's price includes those misses.
  for (Addr line = 0; line < lines_per_page; ++line)
    caches.read_outer(page * lines_per_page + line);
}

void unmap_pages(Addr start, SizeT size) {
  const Addr count = std::min(pages_in(size), page_states.size());
  for (Addr i = 0; i < count; ++i) set_state(pages_in(start) + i, PageState::absent);
}

void move_pages(Addr from, Addr to, SizeT size) {
  for (Addr i = 0; i < pages_in(size); ++i)
    set_state((to >> page_bits) + i, state_of_page((from >> page_bits) + i));
}

void share_pages() {
  for (const Addr page : written_pages)
    set_state(page, std::min(state_of_page(page), PageState::readable));
  written_pages.shorten_to(0);
}

void kernel_wrote(Addr start, SizeT size, Site site) {
  for (Addr line = start >> line_bits; line << line_bits < start + size; ++line) {
    touch_page(line / lines_per_page, PageState::writable, site);
    caches.read_data(line);
  }
}

}  // namespace cyclecast::recorder
