// Each kernel is a textbook algorithm in a program of its own, as benchmarks and exercises have
// them. Its one argument seeds its data, and it prints a checksum.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t random_state;

static inline int below(int limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (int)((random_state >> 33) * limit >> 31);
}

static inline double unit(void) { return below(1 << 30) / (double)(1 << 30); }

// Reads as much of standard input as fits, and ends it with a zero byte.
static inline int read_text(char* text, int size) {
  const int length = (int)fread(text, 1, size - 1, stdin);
  text[length] = 0;
  return length;
}

static long long kernel(void);

int main(int argc, char** argv) {
  random_state = strtoull(argv[argc - 1], NULL, 10);
  printf("%lld\n", kernel());
  return 0;
}
