// The log that tools/recorder keeps of one process, and that counts.h reads.
//
// The recorder maps the file into memory and counts in place. The log is therefore whole at every
// moment, whether the process exits, crashes, is killed or becomes another program. It is a header
// and then records, each of which refers to earlier ones by their offsets in words of 8 bytes.
#pragma once

#include <cstdint>

#include "program/recording/events.h"

namespace cyclecast::recording::log {

using Id = std::uint32_t;  ///< 0 stands for none.
constexpr std::uint64_t word_size = 8;
/// It spells "cyclog01". Change it with the layout, so that a stale recorder is noticed.
constexpr std::uint64_t magic = 0x31'30'67'6f'6c'63'79'63;

/// Beside the logs, whose names end in ".log", this file has what valgrind's core has said.
constexpr const char* messages_file = "messages";

struct Header {
  std::uint64_t magic;
  std::uint64_t begin;  ///< The offset of the first record that counts.
  std::uint64_t end;
  std::uint32_t threads;
  Id unrunnable;  ///< The Code that valgrind could not decode, unless the program has recovered.
  std::int16_t exit_status;  ///< -1 unless the process has called exit.
  bool is_forked;
  bool is_replaced;   ///< The process has called exec, so another log must continue this one.
  bool is_cut_short;  ///< This log could not grow, or that of a child could not be made.
};

enum class Kind : std::uint16_t { padding, object, code, context, tally, event, jump, stray_end };

struct alignas(word_size) Record {
  Kind kind;
  std::uint16_t text_size;  ///< This many bytes follow the record's members.
  std::uint32_t size;       ///< With the text, rounded up to whole words.
};

/// Its text is the path of a file with code.
struct Object : Record {
  static constexpr Kind tag = Kind::object;
};

/// Its text is instructions that always run from the first to the last.
struct Code : Record {
  static constexpr Kind tag = Kind::code;
  std::uint64_t offset;  ///< In the object's file or, if there is no object, in memory.
  Id object;
};

/// A function that was entered at `entry`, or else the region whose name is the text.
struct Context : Record {
  static constexpr Kind tag = Kind::context;
  Id parent;
  Id entry;
};

/// The executions of some code in a context.
struct Tally : Record {
  static constexpr Kind tag = Kind::tally;
  Id context;
  Id code;
  std::uint64_t count;
  std::uint64_t calls;  ///< This many of them have entered the function or region.
  std::uint64_t nested_calls;
  bool is_merged;  ///< The code ran somewhere below the context.
};

struct EventCount : Record {
  static constexpr Kind tag = Kind::event;
  Id tally;
  std::uint16_t offset;  ///< Of the instruction in the code.
  Event event;
  std::uint64_t count;
};

/// A taken jump or a call, from the last instruction of one Code to the first of another.
struct Jump : Record {
  static constexpr Kind tag = Kind::jump;
  Id from;
  Id to;
  std::uint64_t count;
};

/// Its text names a region that a thread has ended without being in it.
struct StrayEnd : Record {
  static constexpr Kind tag = Kind::stray_end;
};

}  // namespace cyclecast::recording::log
