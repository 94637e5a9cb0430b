// Simulates a queue of jobs in a ring, and a cache that evicts its oldest line.
#include "kernel.h"

enum { capacity = 64, sets = 64, ways = 4 };
static int ring[capacity], head, tail, waiting;

static int enqueue(int job) {
  if (waiting == capacity) return 0;
  ring[tail] = job;
  if (++tail >= capacity) tail = 0;
  waiting++;
  return 1;
}

static int dequeue(void) {
  const int job = ring[head++];
  if (head == capacity) head = 0;
  waiting--;
  return job;
}

static int is_cached(int line, int now) {
  static struct {
    int line, used;
  } cache[sets][ways];
  int oldest = 0;
  for (int way = 0; way < ways; way++) {
    if (cache[line % sets][way].line == line) {
      cache[line % sets][way].used = now;
      return 1;
    }
    if (cache[line % sets][way].used < cache[line % sets][oldest].used) oldest = way;
  }
  cache[line % sets][oldest].line = line;
  cache[line % sets][oldest].used = now;
  return 0;
}

static long long kernel(void) {
  long long hits = 0, dropped = 0;
  for (int now = 0; now < 600000; now++) {
    if (below(100) < 70 && !enqueue(below(1 + below(600)))) dropped++;
    if (waiting > 0 && now % 4 != 0) hits += is_cached(dequeue(), now);
  }
  return hits - dropped;
}
