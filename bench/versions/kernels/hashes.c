// Rounds of hash functions, and other work on bits.
#include "kernel.h"

KERNEL(sha256_rounds, u32, u32) {
  u32 s[8];
  UNROLLED(i, 8) s[i] = x[i];
  UNROLLED(round, 8) {
#define AT(i) s[(8 + (i) - round) % 8]
    const u32 a = AT(0), b = AT(1), c = AT(2), e = AT(4), f = AT(5), g = AT(6);
    const u32 choice = STYLE == 0 ? (e & f) ^ (~e & g) : g ^ (e & (f ^ g));
    const u32 majority = STYLE == 0 ? (a & b) ^ (a & c) ^ (b & c) : b ^ ((a ^ b) & (b ^ c));
    const u32 sum = AT(7) + (ROTATE32(e, 26) ^ ROTATE32(e, 21) ^ ROTATE32(e, 7)) + choice +
                    y[16 + round] + __builtin_bswap32(y[round]);
    AT(3) += sum;
    AT(7) = sum + (ROTATE32(a, 30) ^ ROTATE32(a, 19) ^ ROTATE32(a, 10)) + majority;
  }
  UNROLLED(i, 8) out[i] = s[i];
}

KERNEL(md5_steps, u32, u32) {
  static const int rotations[4] = {7, 12, 17, 22};
  u32 a = x[0], b = x[1], c = x[2], d = x[3];
  UNROLLED(i, 16) {
    const u32 choice = STYLE == 0 ? d ^ (b & (c ^ d)) : (b & c) + (~b & d);
    const u32 sum = a + choice + y[i] + 0xd76aa478U * (i + 1);
    a = d, d = c, c = b;
    b += ROTATE32(sum, rotations[i % 4]);
  }
  out[0] = a, out[1] = b, out[2] = c, out[3] = d;
}

KERNEL(keccak_round, u64, u64) {
  static const int rotations[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                    25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  u64 parity[5], effect[5];
  UNROLLED(i, 5) parity[i] = x[i] ^ x[5 + i] ^ x[10 + i] ^ x[15 + i] ^ x[20 + i];
  UNROLLED(i, 5) effect[i] = parity[(i + 4) % 5] ^ ROTATE64(parity[(i + 1) % 5], 1);
  UNROLLED(row, 5) {
    u64 lanes[5];
    UNROLLED(i, 5) {
      const int from = (i + 3 * row) % 5 + 5 * i;
      lanes[i] = ROTATE64(x[from] ^ effect[from % 5], rotations[from]);
    }
    UNROLLED(i, 5)
    out[5 * row + i] = lanes[i] ^ (~lanes[(i + 1) % 5] & lanes[(i + 2) % 5]) ^ (row + i ? 0 : *y);
  }
}

KERNEL(siphash_words, u64, u64) {
  u64 a = y[0] ^ 0x736f6d6570736575, b = y[1] ^ 0x646f72616e646f6d;
  u64 c = y[0] ^ 0x6c7967656e657261, d = y[1] ^ 0x7465646279746573;
  UNROLLED(round, 5) {
    if (round < 2) d ^= x[round];
    if (round == 2) c ^= 255;
    a += b, b = ROTATE64(b, 13) ^ a, a = ROTATE64(a, 32);
    c += d, d = ROTATE64(d, 16) ^ c;
    a += d, d = ROTATE64(d, 21) ^ a;
    c += b, b = ROTATE64(b, 17) ^ c, c = ROTATE64(c, 32);
    if (round < 2) a ^= x[round];
  }
  out[0] = a ^ b ^ c ^ d;
}

KERNEL(multiplicative_hash, u64, u64) {
  const u64 first = 0x9e3779b185ebca87, second = 0xc2b2ae3d27d4eb4f;
  u64 hash = 0;
  UNROLLED(lane, 4) {
    u64 sum = y[lane];
    UNROLLED(i, 2) sum = ROTATE64(sum + x[4 * i + lane] * second, 31) * first;
    hash += ROTATE64(sum, 1 + 6 * lane);
  }
  UNROLLED(i, 2) hash = (hash ^ hash >> (33 - 4 * i)) * second;
  out[0] = hash ^ hash >> 32;
}

/// What a chess program or a succinct index asks of a bitmap.
KERNEL(bitmap_statistics, u32, u64) {
  u32 differing = 0;
  UNROLLED(i, 8) {
    const u64 word = x[i] | 1 << 20;
    differing += __builtin_popcountll(x[i] ^ y[i]);
    out[i] = __builtin_ctzll(word & (word - 1) | 1ULL << 63) + 64 * __builtin_clzll(word);
  }
  out[8] = differing;
}

KERNEL(unpack_bit_fields, u32, u64) {
  u64 bits = x[0];
  UNROLLED(i, 12) {
    const u32 entry = ((const u32*)y)[bits & 255];
    out[i] = (entry >> 8) + (bits >> 8 & ((1U << (entry & 7)) - 1));
    bits = i % 4 == 3 ? x[1 + i / 4] : bits >> ((entry & 7) + 1);
  }
}
