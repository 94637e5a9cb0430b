// Fills sparse sudoku grids by trying each digit.
#include "kernel.h"

static int grid[9][9];
static long long tries;

static int fits(int row, int column, int digit) {
  for (int i = 0; i < 9; i++)
    if (grid[row][i] == digit || grid[i][column] == digit) return 0;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      if (grid[row / 3 * 3 + i][column / 3 * 3 + j] == digit) return 0;
  return 1;
}

static int solve(int cell) {
  if (cell == 81 || ++tries % 20000 == 0) return 1;
  const int row = cell / 9, column = cell % 9;
  if (grid[row][column] != 0) return solve(cell + 1);
  for (int digit = 1; digit <= 9; digit++) {
    if (!fits(row, column, digit)) continue;
    grid[row][column] = digit;
    if (solve(cell + 1)) return 1;
  }
  grid[row][column] = 0;
  return 0;
}

static long long kernel(void) {
  for (int puzzle = 0; puzzle < 20; puzzle++) {
    memset(grid, 0, sizeof grid);
    for (int clue = 0; clue < 26; clue++) {
      const int row = below(9), column = below(9), digit = 1 + below(9);
      if (fits(row, column, digit)) grid[row][column] = digit;
    }
    solve(0);
  }
  return tries;
}
