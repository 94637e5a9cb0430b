// Counts the ways to place queens, by backtracking.
#include "kernel.h"

enum { side = 11 };
static char column_taken[side], rising_taken[2 * side], falling_taken[2 * side];

static long long place(int row) {
  if (row == side) return 1;
  long long ways = 0;
  for (int column = 0; column < side; column++) {
    const int rising = row + column, falling = row - column + side;
    if (!column_taken[column] && !rising_taken[rising] && !falling_taken[falling]) {
      column_taken[column] = rising_taken[rising] = falling_taken[falling] = 1;
      ways += place(row + 1);
      column_taken[column] = rising_taken[rising] = falling_taken[falling] = 0;
    }
  }
  return ways;
}

static long long kernel(void) { return place(0); }
