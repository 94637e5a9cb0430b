// Relaxes a grid of temperatures, then blurs it and finds its edges.
#include "kernel.h"

enum { side = 160 };
static double grid[side][side], next[side][side];

static double relax(void) {
  double largest_change = 0;
  for (int y = 0; y < side; y++) {
    for (int x = 0; x < side; x++) {
      if (x == 0 || y == 0 || x == side - 1 || y == side - 1)
        next[y][x] = grid[y][x];
      else
        next[y][x] = (grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1]) / 4;
      const double change = fabs(next[y][x] - grid[y][x]);
      if (change > largest_change) largest_change = change;
    }
  }
  memcpy(grid, next, sizeof grid);
  return largest_change;
}

static int sharpened(int y, int x) {
  double sum = 0;
  for (int dy = -2; dy <= 2; dy++)
    for (int dx = -2; dx <= 2; dx++)
      if (y + dy >= 0 && y + dy < side && x + dx >= 0 && x + dx < side) sum += grid[y + dy][x + dx];
  int level = (int)(2 * grid[y][x] - sum / 25);
  if (level < 0) level = 0;
  if (level > 255) level = 255;
  return level;
}

static long long kernel(void) {
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++) grid[y][x] = 255 * unit();
  long long sum = 0;
  for (int step = 0; step < 40 && relax() > 1e-3; step++)
    if (step % 10 == 0)
      for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) sum += sharpened(y, x);
  return sum;
}
