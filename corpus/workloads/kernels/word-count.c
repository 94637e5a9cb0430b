// Counts the lines and the distinct words of a text, in a hash table.
#include "kernel.h"

enum { slots = 1 << 15 };
static struct {
  const char* word;
  int count;
} table[slots];

static int count_word(const char* word) {
  unsigned slot = 5381;
  for (const char* letter = word; *letter; letter++) slot = 33 * slot + *letter;
  for (slot %= slots; table[slot].word; slot = (slot + 1) % slots)
    if (strcmp(table[slot].word, word) == 0) break;
  if (!table[slot].word) table[slot].word = word;
  return ++table[slot].count;
}

static long long kernel(void) {
  static char text[1 << 20];
  const int length = read_text(text, sizeof text);
  int lines = 0, most = 0, start = -1;
  for (int i = 0; i < length; i++) {
    if (text[i] == '\n') lines++;
    if (text[i] >= 'A' && text[i] <= 'Z') text[i] += 'a' - 'A';
    if (text[i] >= 'a' && text[i] <= 'z') {
      if (start < 0) start = i;
    } else if (start >= 0) {
      text[i] = 0;
      const int count = count_word(text + start);
      if (count > most) most = count;
      start = -1;
    }
  }
  return 1000000LL * most + lines;
}
