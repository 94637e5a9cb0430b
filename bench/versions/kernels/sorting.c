// Sorting and selection networks.
#include "kernel.h"

#define ORDER(a, b)                            \
  {                                            \
    const __typeof__(a) least = a < b ? a : b; \
    b = a < b ? b : a;                         \
    a = least;                                 \
  }

static const u8 network_of_eight[19][2] = {{0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
                                           {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}, {2, 4}, {3, 5},
                                           {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};

KERNEL(sort_eight, long, long) {
  long s[8];
  UNROLLED(i, 8) s[i] = x[i];
  UNROLLED(i, 19) ORDER(s[network_of_eight[i][0]], s[network_of_eight[i][1]]);
  UNROLLED(i, 8) out[i] = s[i];
}

KERNEL(bitonic_merge, int, int) {
  int s[16];
  UNROLLED(i, 8) s[i] = x[i], s[15 - i] = y[i];
  UNROLLED(stage, 4) UNROLLED(i, 16) {
    const int partner = i ^ 8 >> stage;
    if (i < partner) ORDER(s[i], s[partner]);
  }
  UNROLLED(i, 16) out[i] = s[i];
}

KERNEL(sort_columns, i32x8, i32x8) {
  i32x8 s[8];
  UNROLLED(i, 8) s[i] = x[i];
  UNROLLED(i, 19) {
    i32x8* a = &s[network_of_eight[i][0]];
    i32x8* b = &s[network_of_eight[i][1]];
#ifdef __AVX2__
#ifdef __clang__
    const i32x8 least = __builtin_elementwise_min(*a, *b);
#else
    const i32x8 least = __builtin_ia32_pminsd256(*a, *b);
#endif
#else
    const i32x8 least = *b ^ ((*a ^ *b) & (*a < *b));
#endif
    *b = STYLE == 0 ? *a ^ *b ^ least : STYLE == 1 ? *a + *b - least : *a ^ ((*a ^ *b) & (*a < *b));
    *a = least;
  }
  UNROLLED(i, 8) out[i] = s[i];
}
