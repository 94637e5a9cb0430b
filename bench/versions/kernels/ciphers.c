// Rounds of ciphers.
#include <wmmintrin.h>

#include "kernel.h"

#define CHACHA_STEP(a, b, d, by) s[a] += s[b], s[d] ^= s[a], s[d] = ROTATE32(s[d], by)
#define CHACHA_QUARTER(a, b, c, d)                                             \
  CHACHA_STEP(a, b, d, 16), CHACHA_STEP(c, d, b, 12), CHACHA_STEP(a, b, d, 8), \
      CHACHA_STEP(c, d, b, 7)
#define CHACHA_DOUBLE_ROUND                               \
  UNROLLED(i, 4) CHACHA_QUARTER(i, 4 + i, 8 + i, 12 + i); \
  UNROLLED(i, 4) CHACHA_QUARTER(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4)

KERNEL(chacha_rounds, u32, u32) {
  u32 s[16];
  UNROLLED(i, 16) s[i] = x[i];
  UNROLLED(round, 2) { CHACHA_DOUBLE_ROUND; }
  UNROLLED(i, 16) out[i] = s[i] + y[i];
}

KERNEL(chacha_eight_lanes, u32x8, u32x8) {
  u32x8 s[16];
  UNROLLED(i, 16) s[i] = x[i];
  CHACHA_DOUBLE_ROUND;
  UNROLLED(i, 16) out[i] = s[i];
}

KERNEL(aes_table_rounds, u32, u32) {
  u32 s[4];
  UNROLLED(i, 4) s[i] = x[i];
  UNROLLED(round, 2) {
    u32 next[4];
    UNROLLED(i, 4) {
      next[i] = x[4 + 4 * round + i] ^ y[s[i] & 255] ^ ROTATE32(y[s[(i + 1) % 4] >> 8 & 255], 8) ^
                ROTATE32(y[s[(i + 2) % 4] >> 16 & 255], 16) ^ ROTATE32(y[s[(i + 3) % 4] >> 24], 24);
    }
    UNROLLED(i, 4) s[i] = next[i];
  }
  UNROLLED(i, 4) out[i] = s[i];
}

KERNEL(aes_counter_blocks, __m128i, __m128i) {
  __m128i s[6];
  UNROLLED(i, 6) s[i] = _mm_add_epi32(y[11], y[12 + i]) ^ y[0];
  UNROLLED(step, 54) {
    const int i = STYLE == 0 ? step % 6 : step / 9;
    s[i] = _mm_aesenc_si128(s[i], y[1 + (STYLE == 0 ? step / 6 : step % 9)]);
  }
  UNROLLED(i, 6) out[i] = _mm_aesenclast_si128(s[i], y[10]) ^ x[i];
}

KERNEL(ghash_blocks, __m128i, __m128i) {
  __m128i low = {0}, middle = {0}, high = {0};
  UNROLLED(i, 4) {
    const __m128i lows = _mm_clmulepi64_si128(x[i], y[i], 0x00);
    const __m128i highs = _mm_clmulepi64_si128(x[i], y[i], 0x11);
    low ^= lows;
    high ^= highs;
    if (STYLE == 0)
      middle ^= _mm_clmulepi64_si128(x[i], y[i], 0x01) ^ _mm_clmulepi64_si128(x[i], y[i], 0x10);
    else
      middle ^= lows ^ highs ^
                _mm_clmulepi64_si128(x[i] ^ _mm_shuffle_epi32(x[i], 0x4e),
                                     y[i] ^ _mm_shuffle_epi32(y[i], 0x4e), 0x00);
  }
  low ^= _mm_slli_si128(middle, 8);
  high ^= _mm_srli_si128(middle, 8);
  UNROLLED(i, 2) low = _mm_shuffle_epi32(low, 0x4e) ^ _mm_clmulepi64_si128(low, y[4], 0x10);
  out[0] = low ^ high;
}

KERNEL(ascon_rounds, u64, u64) {
  static const int rotations[5][2] = {{45, 36}, {3, 25}, {63, 58}, {54, 47}, {57, 23}};
  u64 s[5];
  UNROLLED(i, 5) s[i] = x[i];
  UNROLLED(round, 3) {
    u64 t[5];
    s[2] ^= 0xf0 - 15 * round;
    s[0] ^= s[4], s[4] ^= s[3], s[2] ^= s[1];
    UNROLLED(i, 5) t[i] = s[i] ^ (~s[(i + 1) % 5] & s[(i + 2) % 5]);
    t[1] ^= t[0], t[0] ^= t[4], t[3] ^= t[2], t[2] = ~t[2];
    UNROLLED(i, 5) s[i] = t[i] ^ ROTATE64(t[i], rotations[i][0]) ^ ROTATE64(t[i], rotations[i][1]);
  }
  UNROLLED(i, 5) out[i] = s[i];
}
