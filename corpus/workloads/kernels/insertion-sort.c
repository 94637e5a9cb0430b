// Insertion sort, Shell's sort and selection sort.
#include "kernel.h"

enum { count = 2500 };

static void insert_with_gap(int* values, int gap) {
  for (int i = gap; i < count; i++) {
    const int value = values[i];
    int place = i;
    while (place >= gap && values[place - gap] > value) {
      values[place] = values[place - gap];
      place -= gap;
    }
    values[place] = value;
  }
}

static void select_in_turn(int* values) {
  for (int i = 0; i < count - 1; i++) {
    int least = i;
    for (int j = i + 1; j < count; j++)
      if (values[j] < values[least]) least = j;
    if (least != i) {
      const int first = values[i];
      values[i] = values[least];
      values[least] = first;
    }
  }
}

static long long kernel(void) {
  static int values[3][count];
  for (int i = 0; i < count; i++) values[0][i] = values[1][i] = values[2][i] = below(100000);
  insert_with_gap(values[0], 1);
  for (int gap = count / 2; gap > 0; gap /= 2) insert_with_gap(values[1], gap);
  select_in_turn(values[2]);
  return values[0][9] + values[1][99] + values[2][999];
}
