// Big integers and prime fields. The styles carry through 128-bit sums, through the compiler's
// built-in functions, and through the two chains of adcx and adox.
#include "kernel.h"

INLINE u64 add_with_carry(u64 a, u64 b, u8* carry) {
#if STYLE == 0
  const u128 sum = (u128)a + b + *carry;
  *carry = sum >> 64;
  return sum;
#else
  u64 sum;
  *carry = __builtin_ia32_addcarryx_u64(*carry, a, b, &sum);
  return sum;
#endif
}

/// Adds a * factor to the `limbs` words of `sum`, and returns the word above them.
INLINE u64 add_product(u64* sum, const u64* a, u64 factor, int limbs) {
  u64 high = 0;
#if STYLE == 2 && defined __BMI2__
#define STEP(i) "mulx 8*" #i "(%[a]), %[low], %[high]; adox %[low], %[s" #i "];"
#define LINK(i) "adcx %[high], %[s" #i "];" STEP(i)
#define FIRST_FOUR "xor %k[low], %k[low];" STEP(0) LINK(1) LINK(2) LINK(3)
#define FINISH "mov $0, %k[low]; adcx %[low], %[high]; adox %[low], %[high]"
#define SUM(i) [s##i] "+&r"(sum[i])
  u64 low;
  if (limbs == 4)
    __asm__(FIRST_FOUR FINISH
            : SUM(0), SUM(1), SUM(2), SUM(3), [low] "=&r"(low), [high] "=&r"(high)
            : [a] "r"(a), "d"(factor)
            : "cc");
  else
    __asm__(FIRST_FOUR LINK(4) LINK(5) FINISH
            : SUM(0), SUM(1), SUM(2), SUM(3), SUM(4), SUM(5), [low] "=&r"(low), [high] "=&r"(high)
            : [a] "r"(a), "d"(factor)
            : "cc");
#elif STYLE == 1
  u64 row[6];
  u8 carry = 0;
  UNROLLED(i, limbs) {
    const u128 product = (u128)a[i] * factor;
    row[i] = add_with_carry(product, high, &carry);
    high = product >> 64;
  }
  high = add_with_carry(high, 0, &carry);
  UNROLLED(i, limbs) sum[i] = add_with_carry(sum[i], row[i], &carry);
  high = add_with_carry(high, 0, &carry);
#else
  UNROLLED(i, limbs) {
    const u128 total = (u128)a[i] * factor + sum[i] + high;
    sum[i] = total;
    high = total >> 64;
  }
#endif
  return high;
}

INLINE void multiply(u64* out, const u64* x, const u64* y, int limbs) {
  u64 sum[12] = {0};
  UNROLLED(i, limbs) {
    sum[i + limbs] = add_product(sum + i, x, y[i], limbs);
    out[i] = sum[i];
  }
  UNROLLED(i, limbs) out[limbs + i] = sum[limbs + i];
}

KERNEL(multiply256, u64, u64) { multiply(out, x, y, 4); }
KERNEL(multiply384, u64, u64) { multiply(out, x, y, 6); }

/// Subtracts the modulus, whose negation is given, unless that would go below zero.
INLINE void reduce_once(u64* out, const u64* value, u8 overflow, const u64* negated, int limbs) {
  u64 less[6];
  u8 carry = 0;
  UNROLLED(i, limbs) less[i] = add_with_carry(value[i], negated[i], &carry);
  const u64 take_less = -(u64)(carry | overflow);
  UNROLLED(i, limbs) out[i] = (less[i] & take_less) | (value[i] & ~take_less);
}

KERNEL(add_modular384, u64, u64) {
  u64 sum[6];
  u8 carry = 0;
  UNROLLED(i, 6) sum[i] = add_with_carry(x[i], y[i], &carry);
  reduce_once(out, sum, carry, y + 6, 6);
}

KERNEL(montgomery256, u64, u64) {
  const u64* modulus = y + 4;
  u64 sum[8] = {0};
  UNROLLED(i, 4) {
    const u64 top = add_product(sum + i, x, y[i], 4);
    sum[i + 4] = top + add_product(sum + i, modulus, sum[i] * y[8], 4);
  }
  reduce_once(out, sum + 4, 0, y + 9, 4);
}

INLINE void carry_25519(u64* out, u128* column) {
  const u64 mask = (1ULL << 51) - 1;
  UNROLLED(i, 4) column[i + 1] += (u64)(column[i] >> 51);
  const u64 first = ((u64)column[0] & mask) + 19 * (u64)(column[4] >> 51);
  out[0] = first & mask;
  out[1] = ((u64)column[1] & mask) + (first >> 51);
  UNROLLED(i, 3) out[i + 2] = (u64)column[i + 2] & mask;
}

KERNEL(multiply25519, u64, u64) {
  u128 column[5] = {0};
  UNROLLED(outer, 5) UNROLLED(inner, 5) {
    const int i = STYLE == 0 ? outer : inner;
    const int j = STYLE == 0 ? inner : STYLE == 1 ? outer : (5 + outer - inner) % 5;
    column[(i + j) % 5] += (u128)x[i] * (i + j < 5 ? y[j] : 19 * y[j]);
  }
  carry_25519(out, column);
}

KERNEL(square25519, u64, u64) {
  u128 column[5] = {0};
  UNROLLED(outer, 5) UNROLLED(inner, 5) {
    const int i = STYLE == 0 ? outer : inner;
    const int j = STYLE == 0 ? inner : outer;
    if (i <= j)
      column[(i + j) % 5] += (u128)(i < j ? 2 * x[i] : x[i]) * (i + j < 5 ? x[j] : 19 * x[j]);
  }
  carry_25519(out, column);
}

KERNEL(poly1305_block, u32, u32) {
  u64 column[5] = {0};
  UNROLLED(i, 5)
  UNROLLED(j, 5)
  column[(i + j) % 5] += (u64)(x[i] + (x[5 + i] >> 6)) * (i + j < 5 ? y[j] : 5 * y[j]);
  UNROLLED(i, 4) column[i + 1] += column[i] >> 26;
  column[0] = (column[0] & 0x3ffffff) + 5 * (column[4] >> 26);
  UNROLLED(i, 5) out[i] = column[i] & 0x3ffffff;
}

/// Four butterflies of a number-theoretic transform, with Shoup's multiplication.
KERNEL(ntt_butterflies, u64, u64) {
  const u64 modulus = y[8];
  UNROLLED(i, 4) {
    const u64 quotient = (u128)x[4 + i] * y[4 + i] >> 64;
    const u64 product = x[4 + i] * y[i] - quotient * modulus;
    const u64 less = x[i] - 2 * modulus;
    const u64 reduced = less < x[i] ? less : x[i];
    out[i] = reduced + product;
    out[4 + i] = reduced - product + 2 * modulus;
  }
}
