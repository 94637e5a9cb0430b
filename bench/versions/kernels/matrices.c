// Small matrices and other floating-point work.
#include "kernel.h"

KERNEL(matrix_product, double, double) {
  UNROLLED(i, 4) UNROLLED(j, 4) {
    double sum = x[4 * i] * y[j];
    UNROLLED(k, 3) sum += x[4 * i + k + 1] * y[4 * k + 4 + j];
    out[4 * i + j] = sum;
  }
}

KERNEL(matrix_inverse, double, double) {
#define ENTRY(i, j) x[(i) % 3 * 3 + (j) % 3]
  double cofactors[9];
  UNROLLED(i, 3)
  UNROLLED(j, 3)
  cofactors[3 * i + j] =
      ENTRY(i + 1, j + 1) * ENTRY(i + 2, j + 2) - ENTRY(i + 1, j + 2) * ENTRY(i + 2, j + 1);
  const double scale = 1 / (x[0] * cofactors[0] + x[1] * cofactors[1] + x[2] * cofactors[2]);
  UNROLLED(i, 9) out[i] = cofactors[i % 3 * 3 + i / 3] * scale;
}

/// The inner tile of a matrix product: 4 rows by 16 columns, 6 deep.
KERNEL(gemm_tile, f32x8, f32x8) {
  f32x8 sums[8];
  UNROLLED(i, 8) sums[i] = x[12 + i];
  UNROLLED(k, 6) UNROLLED(i, 8) sums[i] += x[2 * k + i % 2] * ((const float*)y)[4 * k + i / 2];
  UNROLLED(i, 8) out[i] = sums[i];
}

KERNEL(exponential, f32x8, f32x8) {
  UNROLLED(i, 4) {
    const i32x8 power = __builtin_convertvector(x[i] * 1.442695F, i32x8);
    const f32x8 r = x[i] - __builtin_convertvector(power, f32x8) * 0.6931472F, square = r * r;
    const f32x8 series =
        STYLE == 0 ? 1 + r * (1 + r * (0.5F + r * (0.16667F + r * (0.04167F + r * 0.00833F))))
                   : 1 + r + square * (0.5F + r * 0.16667F + square * (0.04167F + r * 0.00833F));
    out[i] = (f32x8)((i32x8)series + (power << 23));
  }
}

KERNEL(biquad_cascade, float, float) {
  float samples[4];
  UNROLLED(i, 4) samples[i] = x[i];
  UNROLLED(stage, 2) {
    const float* weights = y + 5 * stage;
    float first = x[4 + 2 * stage], second = x[5 + 2 * stage];
    UNROLLED(i, 4) {
      const float in = samples[i];
      samples[i] = weights[0] * in + first;
      first = weights[1] * in - weights[3] * samples[i] + second;
      second = weights[2] * in - weights[4] * samples[i];
    }
    out[4 + 2 * stage] = first, out[5 + 2 * stage] = second;
  }
  UNROLLED(i, 4) out[i] = samples[i];
}
