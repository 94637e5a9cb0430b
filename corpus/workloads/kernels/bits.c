// A cyclic redundancy check bit by bit, counts of bits, and run lengths.
#include "kernel.h"

static uint32_t checksum(const char* text, int length) {
  uint32_t sum = ~0U;
  while (length--) {
    sum ^= (unsigned char)*text++;
    for (int bit = 0; bit < 8; bit++) {
      if (sum & 1)
        sum = sum >> 1 ^ 0xedb88320;
      else
        sum >>= 1;
    }
  }
  return ~sum;
}

static int ones_in(unsigned word) {
  int ones = 0;
  if (word) {
    do ones++;
    while ((word &= word - 1) != 0);
  }
  return ones;
}

static int packed_size(const char* text, int length) {
  int size = 0;
  for (int i = 0; i < length;) {
    int run = 1;
    while (i + run < length && run < 255 && text[i + run] == text[i]) run++;
    size += run > 2 ? 3 : run;
    i += run;
  }
  return size;
}

static long long kernel(void) {
  static char text[400000];
  const int length = read_text(text, sizeof text);
  long long sum = checksum(text, length);
  for (int i = 0; i < 100000; i++) sum += ones_in(below(1 << 30));
  return sum + packed_size(text, length);
}
