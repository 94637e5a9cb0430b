// Try: cyclecast estimate examples/histogram.c
#include <stddef.h>

static void count(const unsigned char* text, size_t size, unsigned* counts) {
  for (size_t i = 0; i < size; i++) counts[text[i]]++;
}

// The chance that two bytes of the text, drawn at random, are the same.
double coincidence(const unsigned char* text, size_t size) {
  if (size < 2) return 0;
  unsigned counts[256] = {0};
  count(text, size, counts);
  double pairs = 0;
  for (int byte = 0; byte < 256; byte++) pairs += counts[byte] * (counts[byte] - 1.0);
  return pairs / size / (size - 1);
}
