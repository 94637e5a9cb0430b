// Multiplies matrices, and inverts one by Gauss and Jordan's elimination.
#include "kernel.h"

enum { side = 130 };
static double a[side][side], b[side][side], wide[side][2 * side];

static void eliminate(int column) {
  int pivot = column;
  for (int row = column + 1; row < side; row++)
    if (fabs(wide[row][column]) > fabs(wide[pivot][column])) pivot = row;
  const double scale = wide[pivot][column];
  if (fabs(scale) < 1e-12) return;
  for (int j = 0; j < 2 * side; j++) {
    const double value = wide[pivot][j];
    wide[pivot][j] = wide[column][j];
    wide[column][j] = value / scale;
  }
  for (int row = 0; row < side; row++) {
    const double factor = wide[row][column];
    if (row != column && factor != 0)
      for (int j = 0; j < 2 * side; j++) wide[row][j] -= factor * wide[column][j];
  }
}

static long long kernel(void) {
  for (int i = 0; i < side; i++) {
    for (int j = 0; j < side; j++) {
      a[i][j] = unit();
      b[i][j] = j <= i ? 1 + unit() : 0;
    }
  }
  for (int i = 0; i < side; i++) {
    for (int j = 0; j < side; j++) {
      for (int k = 0; k < side; k++) wide[i][j] += a[i][k] * b[k][j];
      wide[i][side + j] = i == j;
    }
  }
  for (int column = 0; column < side; column++) eliminate(column);
  return (long long)(1000 * wide[0][side]);
}
