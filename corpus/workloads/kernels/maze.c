// A breadth-first search through a maze, and its rooms by union and find.
#include "kernel.h"

enum { side = 400, cells = side * side };
static char is_wall[cells];
static int steps[cells], queue[cells], parent[cells];

static int explore(int start) {
  static const int across[] = {1, -1, 0, 0}, down[] = {0, 0, 1, -1};
  memset(steps, -1, sizeof steps);
  int head = 0, tail = 0;
  steps[queue[tail++] = start] = 0;
  while (head < tail) {
    const int cell = queue[head++];
    for (int way = 0; way < 4; way++) {
      const int x = cell % side + across[way], y = cell / side + down[way], next = y * side + x;
      if (x < 0 || x >= side || y < 0 || y >= side) continue;
      if (!is_wall[next] && steps[next] == -1) steps[queue[tail++] = next] = steps[cell] + 1;
    }
  }
  return steps[queue[tail - 1]];
}

static int root_of(int cell) {
  if (parent[cell] != cell) parent[cell] = root_of(parent[cell]);
  return parent[cell];
}

static int join(int a, int b) {
  a = root_of(a);
  b = root_of(b);
  if (a == b) return 0;
  parent[a] = b;
  return 1;
}

static long long kernel(void) {
  long long sum = 0;
  for (int round = 0; round < 3; round++) {
    for (int cell = 0; cell < cells; cell++) {
      parent[cell] = cell;
      is_wall[cell] = below(10) < 3;
      if (is_wall[cell]) continue;
      if (cell % side > 0 && !is_wall[cell - 1]) sum += join(cell, cell - 1);
      if (cell >= side && !is_wall[cell - side]) sum += join(cell, cell - side);
    }
    sum += explore(below(cells));
  }
  return sum;
}
