// A hot call of a function that is too large for LLVM to inline, and cold calls of small ones.
#include <stdio.h>

#define ROUND(n) value = (value ^ value >> (n)) * state[(n) & 3] + (n);
#define ROUNDS(n) ROUND(n) ROUND((n) + 1) ROUND((n) + 2) ROUND((n) + 3) ROUND((n) + 4)

unsigned state[4] = {3, 5, 7, 11}, faults;

unsigned mix(unsigned value) { ROUNDS(1) ROUNDS(6) ROUNDS(11) ROUNDS(16) ROUNDS(21) return value; }

__attribute__((noinline)) void complain(const char* text, unsigned value) {
  printf("%s %u\n", text, value);
}

static void explain(unsigned value) {
  ROUNDS(1)
  complain("cannot use the value", value);
}

static inline __attribute__((always_inline)) void count_fault(unsigned value) {
  ROUNDS(1)
  faults += value;
}

// No file has an external definition of this, so the program links only if it is inlined.
inline void count_again(unsigned value) {
  ROUNDS(2)
  faults += value;
}

unsigned sum_mixed(const unsigned* values, int rows, int columns) {
  unsigned sum = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) sum += mix(values[column] + row);
  return sum;
}

int check(const unsigned* value) {
  if (__builtin_expect_with_probability(*value > 100, 1, 0.1)) {
    complain("invalid argument, with the key", mix(faults));
    explain(faults);
    count_fault(faults);
    count_again(faults);
    return -1;
  }
  return *value & 1;
}

int main(void) {
  const unsigned large = 1000;
  printf("%u %d %d\n", sum_mixed(state, 100, 4), check(state), check(&large));
  return 0;
}
