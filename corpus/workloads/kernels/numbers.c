// Collatz's sequences, greatest common divisors, powers and digits.
#include "kernel.h"

static int collatz_length(uint64_t number) {
  int length = 1;
  for (; number != 1; length++) {
    if (number % 2 == 0)
      number /= 2;
    else
      number = 3 * number + 1;
  }
  return length;
}

static int common_divisor(int a, int b) { return b == 0 ? a : common_divisor(b, a % b); }

static uint64_t power(uint64_t base, int exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  return result;
}

static int is_palindrome(int number) {
  int reversed = 0;
  for (int rest = number; rest; rest /= 10) reversed = 10 * reversed + rest % 10;
  return reversed == number;
}

static long long kernel(void) {
  long long sum = 0;
  int longest = 0;
  for (int i = 1; i < 40000; i++) {
    const int number = 2 + below(1000000), length = collatz_length(number);
    if (length > longest) longest = length;
    if (common_divisor(number, i) == 1) sum++;
    if (power(2, number - 1, number) == 1) sum += number;
    if (is_palindrome(number)) sum--;
  }
  return sum + longest;
}
