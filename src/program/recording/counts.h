// What the recorder has counted in all the processes of a run. It is in terms of pieces: runs of
// straight code, which may overlap, and which know nothing of functions.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "program/recording/log_format.h"
#include "support/hex.h"

namespace cyclecast::recording {

struct Piece {
  std::string object;    ///< The file's path, or "" for code that is in no file.
  std::uint64_t offset;  ///< In that file, or else in memory.
  Bytes code;

  auto operator<=>(const Piece& other) const = default;
};

/// Its lists refer to each other by position.
class Counts {
 public:
  /// A function that was entered at a piece, or else a region.
  struct Scope {
    std::optional<std::uint32_t> parent;
    std::uint32_t entry;
    std::string region;

    auto operator<=>(const Scope& other) const = default;
  };
  struct Tally {
    std::uint32_t scope;
    std::uint32_t piece;
    std::uint64_t count;
    std::uint64_t calls;
    std::uint64_t nested_calls;
    bool is_merged;
  };
  struct EventCount {
    std::uint32_t tally;
    std::uint16_t offset;  ///< Of the instruction in the tally's piece.
    Event event;
    std::uint64_t count;
  };

  /// Adds one process's log. Throws Failure, naming `path`, if it is damaged.
  void add_log(std::string_view contents, const std::string& path);

  std::vector<Piece> pieces;
  std::vector<Scope> scopes;  ///< A parent comes before its children.
  std::vector<Tally> tallies;
  std::vector<EventCount> events;
  /// The taken jumps and the calls, from the end of one piece to the start of another.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> jumps;
  /// It starts with an instruction that valgrind could not run, and that has ended a process.
  std::optional<Piece> unrunnable;
  /// The regions that a thread has ended without being in them.
  std::set<std::string> stray_ends;

 private:
  friend class LogReader;

  std::map<Piece, std::uint32_t> known_pieces_;
  std::map<Scope, std::uint32_t> known_scopes_;
};

/// Returns nothing if the process has not yet written its header. Throws Failure if the log is from
/// another version of the recorder.
std::optional<log::Header> header_of(std::string_view contents, const std::string& path);

}  // namespace cyclecast::recording
