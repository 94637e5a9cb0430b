// Keeps a sorted linked list, reverses it and removes its odd values.
#include "kernel.h"

struct Cell {
  struct Cell* next;
  int value;
};

static void insert(struct Cell** list, struct Cell* cell) {
  while (*list != NULL && (*list)->value < cell->value) list = &(*list)->next;
  cell->next = *list;
  *list = cell;
}

static struct Cell* reversed_evens(struct Cell* list) {
  struct Cell* result = NULL;
  while (list) {
    struct Cell* rest = list->next;
    if (list->value % 2 == 0) {
      list->next = result;
      result = list;
    }
    list = rest;
  }
  return result;
}

static long long kernel(void) {
  enum { count = 600 };
  static struct Cell cells[count];
  long long sum = 0;
  for (int round = 0; round < 60; round++) {
    struct Cell* list = NULL;
    for (int i = 0; i < count; i++) {
      cells[i].value = below(10000);
      insert(&list, &cells[i]);
    }
    for (const struct Cell* cell = reversed_evens(list); cell; cell = cell->next)
      if (cell->next && cell->value == cell->next->value) sum++;
  }
  return sum;
}
