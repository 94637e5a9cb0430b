// Each function spends its time on one thing. STEPS sets the length of the walk through memory.
#include <cyclecast/region.h>
#include <unistd.h>

#define APART __attribute__((noipa))
enum { slots = 1 << 20 };
static unsigned next[slots];

APART unsigned walk(unsigned at, long steps) {
  while (steps--) at = next[at];
  return at;
}

APART unsigned long multiply(unsigned long x, long rounds) {
  while (rounds--) x = x * x + 1;
  return x;
}

APART void ask(int times) {
  while (times--) getppid();
}

int main(void) {
  for (unsigned i = 0; i < slots; i++) next[i] = (i * 1664525 + 1013904223) % slots;
  CYCLECAST_REGION_BEGIN("search");
  walk(0, STEPS);
  CYCLECAST_REGION_END("search");
  multiply(3, 500000);
  ask(CALLS);
  return STATUS;
}
