// Dijkstra's and Floyd's shortest paths on a matrix of distances.
#include "kernel.h"

enum { nodes = 140, unreached = 1 << 28 };
static int length[nodes][nodes];

static int farthest_from(int source) {
  int distance[nodes], farthest = 0;
  char is_done[nodes] = {0};
  for (int i = 0; i < nodes; i++) distance[i] = i == source ? 0 : unreached;
  for (;;) {
    int nearest = -1;
    for (int i = 0; i < nodes; i++)
      if (!is_done[i] && (nearest == -1 || distance[i] < distance[nearest])) nearest = i;
    if (nearest == -1) return farthest;
    is_done[nearest] = 1;
    farthest = distance[nearest];
    for (int i = 0; i < nodes; i++)
      if (length[nearest][i] != unreached && farthest + length[nearest][i] < distance[i])
        distance[i] = farthest + length[nearest][i];
  }
}

static long long kernel(void) {
  for (int i = 0; i < nodes; i++)
    for (int j = 0; j < nodes; j++) length[i][j] = below(4) ? 1 + below(999) : unreached;
  long long sum = 0;
  for (int source = 0; source < nodes; source += 2) sum += farthest_from(source);
  for (int k = 0; k < nodes; k++)
    for (int i = 0; i < nodes; i++)
      for (int j = 0; j < nodes; j++)
        if (length[i][j] > length[i][k] + length[k][j]) length[i][j] = length[i][k] + length[k][j];
  return sum + length[1][2];
}
