// A factorial and the digits of e, in arrays of decimal digits.
#include "kernel.h"

static int multiply(int* digits, int length, int factor) {
  int carry = 0;
  for (int i = 0; i < length || carry; i++) {
    if (i == length) digits[length++] = 0;
    carry += digits[i] * factor;
    digits[i] = carry % 10;
    carry /= 10;
  }
  return length;
}

static long long kernel(void) {
  enum { terms = 1200 };
  static int digits[9000] = {1}, remainders[terms];
  int length = 1;
  const int last = 1500 + below(100);
  for (int factor = 2; factor <= last; factor++) length = multiply(digits, length, factor);
  long long sum = 0;
  for (int i = 0; i < terms; i++) remainders[i] = 1;
  for (int place = 0; place < length / 2; place++) {
    int carry = 0;
    for (int i = terms; --i > 1;) {
      carry += 10 * remainders[i];
      remainders[i] = carry % i;
      carry /= i;
    }
    if (carry == digits[place]) sum += place;
  }
  return sum;
}
