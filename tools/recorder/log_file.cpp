// SPDX-License-Identifier: GPL-2.0-or-later
// The file grows in chunks, each with a mapping of its own. No descriptor stays open, since the
// program could close it. A mapping keeps the file's lock alive, until exit or exec removes it.
#include "log_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <atomic>
#include <cerrno>

#include "containers.h"

namespace cyclecast::recorder {
namespace {

constexpr std::size_t chunk_size = 1 << 18;

struct LogFile {
  std::array<char, longest_path> path;
  List<char*> chunks;
  std::uint64_t end;

  log::Header& header() const { return *reinterpret_cast<log::Header*>(chunks[0]); }
};

const char* log_folder;
LogFile own_log, child_log;
Table<log::EventCount*> event_counts;

/// Takes the disk space at once: a full disk would otherwise be a fault at some later store.
bool reserve_chunk(long file, std::uint64_t offset) {
  static std::array<char, 1 << 16> zeros;
  for (std::size_t done = 0; done < chunk_size; done += zeros.size())
    if (system_call(SYS_pwrite64, file, zeros.data(), zeros.size(), offset + done) !=
        std::ssize(zeros))
      return false;
  return true;
}

/// Closes the file. If it is not open or cannot grow, the chunk is plain memory.
bool add_chunk(LogFile& to, long file) {
  const std::uint64_t offset = to.chunks.size() * chunk_size;
  char* const chunk = allocate_pages(chunk_size);
  to.chunks.add(chunk);
  if (file < 0) return false;
  const bool is_mapped = reserve_chunk(file, offset) &&
                         system_call(SYS_mmap, chunk, chunk_size, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_FIXED, file, offset) > 0;
  system_call(SYS_close, file);
  return is_mapped;
}

bool create(LogFile& made, bool is_forked) {
  static int attempts;
  long file = -EEXIST;
  while (file == -EEXIST) {
    VG_(snprintf)(made.path.data(), made.path.size(), "%s/%ld-%d.log", log_folder,
                  system_call(SYS_getpid), attempts++);
    file = system_call(SYS_open, made.path.data(), O_RDWR | O_CREAT | O_EXCL, 0600);
  }
  if (file >= 0) system_call(SYS_flock, file, LOCK_EX);
  const bool is_mapped = add_chunk(made, file);
  made.end = sizeof(log::Header);
  made.header() = {log::magic, made.end, made.end, 1, 0, -1, is_forked};
  return is_mapped;
}

void unmap(LogFile& file) {
  for (char* chunk : file.chunks) VG_(am_munmap_valgrind)(Addr(chunk), chunk_size);
  file.chunks.release();
}

char* end_of_log() { return own_log.chunks.back() + own_log.end % chunk_size; }

}  // namespace

void open_log(const char* folder) {
  log_folder = folder;
  // The program still runs without one. The missing log shows that it was not counted.
  create(own_log, false);
}

log::Header& log_header() { return own_log.header(); }

void prepare_child_log() {
  if (!create(child_log, true)) log_header().is_cut_short = true;
}

void leave_child_log() { unmap(child_log); }

void adopt_child_log() {
  unmap(own_log);
  own_log = child_log;
  child_log.chunks = {};
  restart_log();
}

void restart_log() {
  log_header().begin = log_header().end;
  event_counts.release();
  ++log_generation;
}

Logged<log::Record> append_bytes(const log::Record& record, std::size_t size, const void* text) {
  const std::uint32_t whole = VG_ROUNDUP(size + record.text_size, log::word_size);
  if (const std::uint32_t room = chunk_size - own_log.end % chunk_size; whole >= room) {
    new (end_of_log()) log::Record{log::Kind::padding, 0, room};
    own_log.end += room;
    if (!add_chunk(own_log, system_call(SYS_open, own_log.path.data(), O_RDWR)))
      log_header().is_cut_short = true;
  }
  auto* const copy = static_cast<log::Record*>(VG_(memcpy)(end_of_log(), &record, size));
  VG_(memcpy)(end_of_log() + size, text, record.text_size);
  copy->size = whole;
  const log::Id id = own_log.end / log::word_size;
  own_log.end += whole;
  // The process can be killed between any two stores.
  std::atomic_signal_fence(std::memory_order_release);
  if (!log_header().is_cut_short) log_header().end = own_log.end;
  return {copy, id};
}

void count_event(Site site, Event event, std::uint64_t count) {
  if (site.tally == 0) return;
  log::EventCount*& counter = event_counts[pair_key(site.tally, site.offset << 8 | int(event))];
  if (!counter) counter = append(log::EventCount{{}, site.tally, site.offset, event}).record;
  counter->count += count;
}

}  // namespace cyclecast::recorder
