// Mandelbrot's set, and pi by throwing darts.
#include "kernel.h"

static int escape_time(double re, double im) {
  double x = 0, y = 0;
  for (int step = 0; step < 100; step++) {
    if (x * x + y * y > 4) return step;
    const double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  return -1;
}

static long long kernel(void) {
  enum { side = 400 };
  long long inside = 0;
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++)
      if (escape_time(3.0 * column / side - 2, 2.0 * row / side - 1) < 0) inside++;
  for (int dart = 0; dart < 1000000; dart++) {
    const double x = unit(), y = unit();
    if (x * x + y * y <= 1) inside++;
  }
  return inside;
}
