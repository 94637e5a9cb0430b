// SPDX-License-Identifier: GPL-2.0-or-later
// A piece is straight code that ends at its first jump, call or return. It is described once, when
// valgrind translates it, and the description is played through the models each time it has run.
#pragma once

#include <span>

#include "objects.h"

namespace cyclecast::recorder {

/// The values that something is computed from. The low bits stand for the registers as the piece
/// found them, and the others for the results of its loads.
using Sources = std::uint64_t;
constexpr int register_count = 33;  ///< The general registers, the flags and the vector registers.

constexpr std::size_t most_accesses = 256;
/// The translated code leaves the address of each access here. It is 0 if a mask has turned it off.
inline constinit std::array<Addr, most_accesses> accessed_addresses{};

struct Access {
  enum class Kind : std::uint8_t { load, store, prefetch };

  Kind kind;
  std::uint8_t result;  ///< A load's bit in Sources.
  std::uint16_t size;
  std::uint16_t offset;  ///< Of the instruction in the piece.
  Sources address_sources;
  Sources value_sources;
  // The stride prefetcher's state.
  Addr last_address;
  std::int64_t last_stride;
};

struct RegisterWrite {
  int index;
  Sources sources;
};

enum class Exit : std::uint8_t {
  onward,  ///< It goes to the next instruction, or jumps to a fixed address.
  branch,
  indirect_jump,
  call,
  indirect_call,
  ret,
  pause,
};

/// A predictor's guess at where a jump goes.
struct Guess {
  std::uint32_t target;  ///< The low half of the address.
  std::uint8_t confidence;
};

struct Piece {
  Addr address;
  Addr end;
  Origin origin;
  Exit exit;
  bool is_string;   ///< It is a single instruction with a `rep` prefix.
  bool is_polling;  ///< Run twice in a row, it would only read the same memory again.
  std::uint16_t instructions;
  std::uint16_t last_offset;  ///< Of the last instruction.
  std::span<Access> accesses;
  std::span<RegisterWrite> writes;
  Sources exit_sources;
  const UChar* bytes;

  std::uint32_t serial;  ///< Pieces are numbered as they are translated.
  Guess guess;
  bool needs_history;

  // These are in the log of that generation. The last two pairs save most look-ups.
  std::uint32_t generation;
  log::Id id;
  std::uint64_t tally_key;
  Logged<log::Tally> tally;
  const Piece* successor;
  log::Jump* jump;
};

/// Logs the piece if it is not yet in the log.
inline log::Id id_of(Piece& piece) {
  if (piece.generation != log_generation) [[unlikely]] {
    piece.generation = log_generation;
    const log::Code code{{}, piece.origin.offset, id_of(piece.origin.object)};
    piece.id = append(code, piece.bytes, piece.end - piece.address).id;
    piece.tally_key = 0;
    piece.successor = nullptr;
  }
  return piece.id;
}

}  // namespace cyclecast::recorder
