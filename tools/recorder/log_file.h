// SPDX-License-Identifier: GPL-2.0-or-later
// Writes this process's log. program/recording/log_format.h has the layout.
#pragma once

#include "program/recording/log_format.h"
#include "valgrind.h"

namespace cyclecast::recorder {

namespace log = recording::log;
using recording::Event;

constexpr std::size_t longest_path = 4096;

/// Makes a log in the folder. The file is locked for as long as it can change.
void open_log(const char* folder);
log::Header& log_header();

/// A forked child's log is made before the fork, so that it exists however soon either one ends.
void prepare_child_log();
void leave_child_log();
void adopt_child_log();

/// Makes the records so far count for nothing.
void restart_log();
/// An Id or a pointer into the log is stale once this number has changed. It is never 0.
inline std::uint32_t log_generation = 1;

template <class R>
struct Logged {
  R* record;
  log::Id id;
};

Logged<log::Record> append_bytes(const log::Record& record, std::size_t size, const void* text);

/// The copy in the log stays where it is, so it can be counted in.
template <class R>
Logged<R> append(R record, const void* text = nullptr, std::size_t text_size = 0) {
  record.kind = R::tag;
  record.text_size = text_size;
  const auto [copy, id] = append_bytes(record, sizeof record, text);
  return {static_cast<R*>(copy), id};
}

/// An instruction in a context. Events are counted by site.
struct Site {
  log::Id tally;
  std::uint16_t offset;
};

/// A site whose tally is 0 counts nothing.
void count_event(Site site, Event event, std::uint64_t count = 1);

}  // namespace cyclecast::recorder
