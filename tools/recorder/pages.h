// SPDX-License-Identifier: GPL-2.0-or-later
// Which pages the kernel would have mapped by now, and so which accesses fault.
#pragma once

#include "caches.h"
#include "log_file.h"

namespace cyclecast::recorder {

enum class PageState : std::uint8_t { absent, readable, writable };

/// Valgrind keeps a program below 128 GB, unless it asks for a higher address.
inline constinit std::array<PageState, std::size_t{1} << (37 - page_bits)> page_states{};

inline PageState& state_of_page(Addr page) { return page_states[page % page_states.size()]; }

void fault_page(Addr page, PageState needed, Site site);

inline void touch_page(Addr page, PageState needed, Site site) {
  if (state_of_page(page) < needed) [[unlikely]]
    fault_page(page, needed, site);
}

void unmap_pages(Addr start, SizeT size);
void move_pages(Addr from, Addr to, SizeT size);
/// After a fork, the first store to each page copies it.
void share_pages();

/// A system call has written to the program's memory.
void kernel_wrote(Addr start, SizeT size, Site site);

}  // namespace cyclecast::recorder
