// The transforms and filters of codecs.
#include "kernel.h"

/// One pass of an integer inverse cosine transform, over eight columns at once.
KERNEL(idct_columns, i32x8, i32x8) {
  i32x8 s[8];
  UNROLLED(i, 8) s[i] = x[i] >> 20;
  const i32x8 rotated = (s[2] + s[6]) * 4433;
  const i32x8 sum = (s[0] + s[4]) * 8192 + 1024, difference = (s[0] - s[4]) * 8192 + 1024;
  const i32x8 outer = rotated + s[2] * 6270, inner = rotated - s[6] * 15137;
  const i32x8 even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
  const i32x8 all = (s[1] + s[3] + s[5] + s[7]) * 9633;
  const i32x8 a = (s[7] + s[1]) * -7373, b = (s[5] + s[3]) * -20995;
  const i32x8 c = all - (s[7] + s[3]) * 16069, d = all - (s[5] + s[1]) * 3196;
  const i32x8 odd[4] = {s[1] * 12299 + a + d, s[3] * 25172 + b + c, s[5] * 16819 + b + d,
                        s[7] * 2446 + a + c};
  UNROLLED(i, 4) out[i] = (even[i] + odd[i]) >> 11, out[7 - i] = (even[i] - odd[i]) >> 11;
}

/// The sum of absolute Hadamard-transformed differences of two blocks of 4 by 4 pixels.
KERNEL(hadamard_cost, int, u8) {
  int s[16], cost = 0;
  UNROLLED(i, 16) s[i] = x[i / 4 * 16 + i % 4] - y[i / 4 * 32 + i % 4];
  UNROLLED(stage, 4) UNROLLED(i, 16) {
    const int partner = i ^ 1 << stage, sum = s[i] + s[partner];
    if (i < partner) s[partner] = s[i] - s[partner], s[i] = sum;
  }
  UNROLLED(i, 16) cost += __builtin_abs(s[i]);
  out[0] = cost >> 1;
}

KERNEL(six_tap_filter, u8, u8) {
  UNROLLED(i, 16) {
    const short sum =
        x[i] + x[160 + i] - 5 * (x[32 + i] + x[128 + i]) + 20 * (x[64 + i] + x[96 + i]);
    const short rounded = (sum + 16) >> 5, positive = rounded < 0 ? 0 : rounded;
    out[i] = ((positive > 255 ? 255 : positive) + y[i] + 1) >> 1;
  }
}

KERNEL(fft_eight, float, float) {
  float real[8], imaginary[8];
  UNROLLED(i, 8) real[i] = x[2 * i], imaginary[i] = x[2 * i + 1];
  UNROLLED(stage, 3) UNROLLED(i, 8) {
    const int partner = i ^ 4 >> stage, twiddle = 2 * ((i << stage) % 4);
    if (i > partner) continue;
    const float a = real[i] - real[partner], b = imaginary[i] - imaginary[partner];
    real[i] += real[partner], imaginary[i] += imaginary[partner];
    real[partner] = twiddle ? a * y[twiddle] - b * y[twiddle + 1] : a;
    imaginary[partner] = twiddle ? a * y[twiddle + 1] + b * y[twiddle] : b;
  }
  UNROLLED(i, 8) out[2 * i] = real[i], out[2 * i + 1] = imaginary[i];
}

KERNEL(transpose_eight, f32x8, f32x8) {
  f32x8 pairs[8], fours[8];
  UNROLLED(i, 4) {
    pairs[2 * i] = __builtin_shufflevector(x[2 * i], x[2 * i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[2 * i + 1] = __builtin_shufflevector(x[2 * i], x[2 * i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  UNROLLED(i, 4) {
    const f32x8 a = pairs[i / 2 * 4 + i % 2], b = pairs[i / 2 * 4 + i % 2 + 2];
    fours[2 * i] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
    fours[2 * i + 1] = __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
  }
  UNROLLED(i, 4) {
    out[i] = __builtin_shufflevector(fours[i], fours[4 + i], 0, 1, 2, 3, 8, 9, 10, 11);
    out[4 + i] = __builtin_shufflevector(fours[i], fours[4 + i], 4, 5, 6, 7, 12, 13, 14, 15);
  }
}
