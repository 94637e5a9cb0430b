// What a program gives bench-functions: `set_up`, and for each function that is to be
// timed a `run_FUNCTION`, which calls it once on data that stays in the cache.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define CASE(function, ...) \
  void run_##function(void) { (void)function(__VA_ARGS__); }

enum { piece_size = 1024, piece_count = 8 };

static unsigned char text[piece_count * piece_size];
static unsigned char output[4 * piece_size];

static inline uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 32;
}

/// Words from a small vocabulary, so that it compresses as prose does.
static inline void make_text(void) {
  static const char* const words[] = {"the ",   "of ",     "cycles ", "block ", "and ",    "a ",
                                      "Loop, ", "branch ", "is ",     "1729 ",  "port.\n", "in "};
  for (size_t size = 0; size < sizeof text;)
    for (const char* letter = words[next_random() % 12]; *letter && size < sizeof text; ++letter)
      text[size++] = *letter;
}

/// The pieces take turns, so that the hardware cannot learn a short input by heart.
static inline const unsigned char* next_piece(void) {
  static unsigned turn;
  return text + piece_size * (turn++ % piece_count);
}
