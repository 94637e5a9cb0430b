// Fibonacci's, Ackermann's and Takeuchi's functions, and the towers of Hanoi.
#include "kernel.h"

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int ackermann(int m, int n) {
  if (m == 0) return n + 1;
  if (n == 0) return ackermann(m - 1, 1);
  return ackermann(m - 1, ackermann(m, n - 1));
}

static int takeuchi(int x, int y, int z) {
  if (y >= x) return z;
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

static int move_discs(int* heights, int count, int from, int to) {
  if (count == 1) {
    if (heights[from] == 0) abort();
    heights[from]--;
    return ++heights[to];
  }
  const int spare = 3 - from - to;
  const int before = move_discs(heights, count - 1, from, spare);
  const int moved = move_discs(heights, 1, from, to);
  return before ^ moved ^ move_discs(heights, count - 1, spare, to);
}

static long long kernel(void) {
  const int extra = below(2);
  int heights[3] = {19, 0, 0};
  return fibonacci(29 + extra) + ackermann(3, 8) + takeuchi(24 + extra, 16, 8) +
         move_discs(heights, 19, 0, 2);
}
