// The edit distance and the longest common subsequence of two texts.
#include "kernel.h"

enum { length = 1300 };
static int table[length + 1][length + 1];

static int edit_distance(const char* a, const char* b) {
  for (int i = 0; i <= length; i++) {
    for (int j = 0; j <= length; j++) {
      if (i == 0 || j == 0) {
        table[i][j] = i + j;
        continue;
      }
      int best = table[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
      if (table[i - 1][j] + 1 < best) best = table[i - 1][j] + 1;
      if (table[i][j - 1] + 1 < best) best = table[i][j - 1] + 1;
      table[i][j] = best;
    }
  }
  return table[length][length];
}

static int common_length(const char* a, const char* b) {
  memset(table, 0, sizeof table);
  for (int i = 1; i <= length; i++) {
    for (int j = 1; j <= length; j++) {
      if (a[i - 1] == b[j - 1])
        table[i][j] = table[i - 1][j - 1] + 1;
      else if (table[i - 1][j] >= table[i][j - 1])
        table[i][j] = table[i - 1][j];
      else
        table[i][j] = table[i][j - 1];
    }
  }
  return table[length][length];
}

static long long kernel(void) {
  static char text[3 * length];
  read_text(text, sizeof text);
  return 10000LL * edit_distance(text, text + length) + common_length(text, text + length);
}
