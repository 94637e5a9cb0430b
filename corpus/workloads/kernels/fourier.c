// A fast Fourier transform of radix two, there and back.
#include "kernel.h"

enum { count = 4096 };
static double real[count], imaginary[count];

static void exchange(double* values, int i, int j) {
  const double first = values[i];
  values[i] = values[j];
  values[j] = first;
}

static void transform(int is_inverse) {
  for (int i = 1, j = 0; i < count; i++) {
    int bit = count / 2;
    for (; j & bit; bit /= 2) j ^= bit;
    j ^= bit;
    if (i < j) {
      exchange(real, i, j);
      exchange(imaginary, i, j);
    }
  }
  for (int half = 1; half < count; half *= 2) {
    for (int k = 0; k < half; k++) {
      const double angle = (is_inverse ? M_PI : -M_PI) * k / half, c = cos(angle), s = sin(angle);
      for (int i = k; i < count; i += 2 * half) {
        const double re = c * real[i + half] - s * imaginary[i + half];
        const double im = s * real[i + half] + c * imaginary[i + half];
        real[i + half] = real[i] - re;
        imaginary[i + half] = imaginary[i] - im;
        real[i] += re;
        imaginary[i] += im;
      }
    }
  }
}

static long long kernel(void) {
  long long peaks = 0;
  for (int round = 0; round < 40; round++) {
    for (int i = 0; i < count; i++) real[i] = imaginary[i] = unit() - 0.5;
    transform(0);
    for (int i = 1; i < count - 1; i++)
      if (real[i] > real[i - 1] && real[i] > real[i + 1]) peaks++;
    transform(1);
  }
  return peaks;
}
