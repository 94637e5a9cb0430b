// Searches a text plainly, and by Knuth, Morris and Pratt's method.
#include "kernel.h"

static int count_plainly(const char* text, int length, const char* pattern, int size) {
  int found = 0;
  for (int start = 0; start + size <= length; start++) {
    int matched = 0;
    for (; matched < size; matched++)
      if (text[start + matched] != pattern[matched]) break;
    if (matched == size) found++;
  }
  return found;
}

static int count_with_borders(const char* text, const char* pattern, int size) {
  int border[16] = {0}, found = 0;
  for (int i = 1, k = 0; i < size; i++) {
    while (k > 0 && pattern[i] != pattern[k]) k = border[k - 1];
    if (pattern[i] == pattern[k]) k++;
    border[i] = k;
  }
  for (int k = 0; *text != '\0'; text++) {
    while (k > 0 && *text != pattern[k]) k = border[k - 1];
    if (*text != pattern[k]) continue;
    if (++k == size) {
      found++;
      k = border[k - 1];
    }
  }
  return found;
}

static long long kernel(void) {
  static char text[200000];
  const int length = read_text(text, sizeof text);
  long long found = 0;
  for (int i = 0; i < 12; i++) {
    const int size = 3 + below(9);
    const char* pattern = text + below(length - size);
    found += count_plainly(text, length, pattern, size) + count_with_borders(text, pattern, size);
  }
  return found;
}
