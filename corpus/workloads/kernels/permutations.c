// Walks through all tours of a few towns, and keeps the shortest.
#include "kernel.h"

enum { towns = 9 };

static void exchange(int* a, int* b) {
  const int first = *a;
  *a = *b;
  *b = first;
}

static int next_permutation(int* order) {
  int i = towns - 2, j = towns - 1;
  while (i >= 0 && order[i] >= order[i + 1]) i--;
  if (i < 0) return 0;
  while (order[j] <= order[i]) j--;
  exchange(&order[i], &order[j]);
  for (i++, j = towns - 1; i < j; i++, j--) exchange(&order[i], &order[j]);
  return 1;
}

static long long kernel(void) {
  int distance[towns][towns], order[towns], shortest = 1 << 30;
  for (int i = 0; i < towns; i++) {
    order[i] = i;
    for (int j = 0; j < towns; j++) distance[i][j] = below(1000);
  }
  do {
    int length = 0;
    for (int i = 0; i < towns; i++) length += distance[order[i]][order[i + 1 == towns ? 0 : i + 1]];
    if (length < shortest) shortest = length;
  } while (next_permutation(order));
  return shortest;
}
