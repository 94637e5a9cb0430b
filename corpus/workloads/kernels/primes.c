// Finds primes with a sieve and by trial division.
#include "kernel.h"

static int is_prime(int number) {
  if (number < 2) return 0;
  for (int divisor = 2; divisor * divisor <= number; divisor++)
    if (number % divisor == 0) return 0;
  return 1;
}

static long long kernel(void) {
  enum { limit = 2000000 };
  static char may_be_prime[limit];
  long long found = 0;
  memset(may_be_prime, 1, limit);
  for (int i = 2; i < limit; i++) {
    if (may_be_prime[i]) {
      found++;
      for (int multiple = 2 * i; multiple < limit; multiple += i) may_be_prime[multiple] = 0;
    }
  }
  for (int i = 0; i < 40000; i++) found += is_prime(below(limit));
  return found;
}
