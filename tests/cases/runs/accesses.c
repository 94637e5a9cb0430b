// Equally many loads from one table of 32 MB, in four orders.
enum { lines = 1 << 19, loads = 100000 };

static struct {
  unsigned next, padding[15];
} table[lines];

__attribute__((noipa)) unsigned chain(void) {
  unsigned at = 0;
  for (int i = 0; i < loads; i++) at = table[at].next;
  return at;
}

__attribute__((noipa)) unsigned short_chain(void) {
  unsigned at = 0;
  for (int i = 0; i < loads; i++) at = table[at].next % 64;
  return at;
}

__attribute__((noipa)) unsigned gather(void) {
  unsigned sum = 0;
  for (unsigned i = 0; i < loads; i++) sum += table[i * 2654435761U >> 13].next;
  return sum;
}

__attribute__((noipa)) unsigned stream(void) {
  unsigned sum = 0;
  for (int i = 0; i < loads; i++) sum += table[i].next;
  return sum;
}

int main(void) {
  for (unsigned i = 0; i < lines; i++) table[i].next = (i * 1664525 + 1013904223) % lines;
  stream();
  gather();
  chain();
  short_chain();
}
