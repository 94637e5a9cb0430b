// A kernel is a function without loops that computes `out` from `x` and `y` alone. Each of the
// three arrays has 1,024 bytes, and starts a cache line.
#pragma once

#include <stdint.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef unsigned long long u64;
typedef unsigned __int128 u128;

typedef u32 u32x8 __attribute__((vector_size(32)));
typedef int i32x8 __attribute__((vector_size(32)));
typedef float f32x8 __attribute__((vector_size(32)));

#define KERNEL(name, Out, In) \
  void name(Out* restrict out, const In* restrict x, __attribute__((unused)) const In* restrict y)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(i, count) _Pragma("GCC unroll 64") for (int i = 0; i < (count); ++i)

#define ROTATE32(value, by) ((value) << (by) | (value) >> (32 - (by)))
#define ROTATE64(value, by) ((value) << (by) | (value) >> (-(by) & 63))

// Some kernels are written in several ways, and each build chooses one by STYLE, from 0 to 2.
#ifndef STYLE
#define STYLE 0
#endif
