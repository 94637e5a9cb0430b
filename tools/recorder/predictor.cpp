// SPDX-License-Identifier: GPL-2.0-or-later
// The design is that of Seznec's TAGE. Each jump has a guess of its own. Behind it are tables of
// guesses for the jump together with the last few taken jumps, each table for a longer path. The
// longest path that has a guess decides, and a miss adds a guess for a longer one. A guess is a
// target, so one mechanism serves both branches and indirect jumps.
//
// A jump is known by the order in which it was first seen, and not by its address. Code that has
// only moved therefore meets the same collisions in the tables.
#include "predictor.h"

#include <bit>

namespace cyclecast::recorder {
namespace {

constexpr std::array<std::uint32_t, 5> path_lengths = {2, 6, 16, 40, 100};
constexpr int table_count = path_lengths.size();
constexpr int index_bits = 11;
constexpr std::uint8_t full_confidence = 3;

struct TaggedGuess {
  Guess guess;
  std::uint16_t tag;
  bool is_useful;
};

std::array<std::array<TaggedGuess, 1 << index_bits>, table_count> guess_tables;

/// The hash of the whole path after each of the last jumps. It is a polynomial, so the hash of the
/// last n jumps is the newest minus the one n jumps ago, times the nth power of the base.
std::array<std::uint64_t, 128> path_hashes;
std::uint32_t path_length;
constexpr std::uint64_t hash_base = 0xd1342543de82ef95;
constexpr auto hash_powers = [] {
  std::array<std::uint64_t, table_count> powers{};
  for (int table = 0; table < table_count; ++table) {
    powers[table] = 1;
    for (std::uint32_t i = 0; i < path_lengths[table]; ++i) powers[table] *= hash_base;
  }
  return powers;
}();

std::uint64_t path_hash(std::uint32_t jumps_ago) {
  return path_hashes[(path_length - jumps_ago) % path_hashes.size()];
}

void learn(Guess& guess, std::uint32_t target) {
  if (guess.target == target)
    guess.confidence += guess.confidence < full_confidence;
  else if (guess.confidence > 0)
    --guess.confidence;
  else
    guess.target = target;
}

bool predict_from_path(Piece& from, std::uint32_t target) {
  std::array<TaggedGuess*, table_count> entries;
  std::array<std::uint16_t, table_count> tags;
  // Which tables match is hard for the host to predict, so this loop has no branch. Bit 0 stands
  // for the jump's own guess.
  std::array<Guess*, table_count + 1> guesses{&from.guess};
  unsigned matches = 1;
  for (int table = 0; table < table_count; ++table) {
    const std::uint64_t path = path_hash(0) - path_hash(path_lengths[table]) * hash_powers[table];
    const std::uint64_t hash = scatter(path * hash_base + from.serial);
    entries[table] = &guess_tables[table][hash >> (64 - index_bits)];
    tags[table] = hash >> 32;
    guesses[table + 1] = &entries[table]->guess;
    matches |= unsigned{entries[table]->tag == tags[table]} << (table + 1);
  }
  const int longest = std::bit_width(matches) - 2;
  Guess* const best = guesses[longest + 1];
  Guess* const second = guesses[std::bit_width((matches ^ std::bit_floor(matches)) | 1) - 1];
  // A new guess is often noise. This counts whether such guesses have lately beaten older ones.
  static int trust_in_new;
  const bool is_best_right = best->target == target, is_second_right = second->target == target;
  const bool is_new = best->confidence == 0;
  const bool is_right = is_new && trust_in_new < 0 ? is_second_right : is_best_right;
  if (is_best_right != is_second_right) {
    entries[longest]->is_useful = is_best_right;
    if (is_new) trust_in_new = std::clamp(trust_in_new + (is_best_right ? 1 : -1), -8, 7);
  }
  if (is_new && second != best) learn(*second, target);
  learn(*best, target);
  if (is_right || is_best_right) return is_right;
  for (int table = longest + 1; table < table_count; ++table) {
    if (std::exchange(entries[table]->is_useful, false)) continue;
    *entries[table] = {{target, 0}, tags[table], false};
    break;
  }
  return false;
}

}  // namespace

bool predict_jump(Piece& from, Addr target) {
  if (from.needs_history) return predict_from_path(from, target);
  const bool is_right = from.guess.target == std::uint32_t(target);
  // A branch that has never been taken is guessed to fall through. One miss may only correct that.
  from.needs_history =
      !is_right && (from.guess.confidence > 0 || from.guess.target != std::uint32_t(from.end));
  learn(from.guess, target);
  return is_right;
}

void remember_jump(const Piece& from, const Piece& to) {
  const std::uint64_t hash = path_hash(0) * hash_base + scatter(from.serial) + to.serial;
  path_hashes[++path_length % path_hashes.size()] = hash;
}

}  // namespace cyclecast::recorder
