// Keeps a sorted linked list, reverses it and removes its odd values.
#include "kernel.h"

struct cell {
  struct cell* next;
  int value;
};

static void insert(struct cell** list, struct cell* cell) {
  while (*list != NULL && (*list)->value < cell->value) list = &(*list)->next;
  cell->next = *list;
  *list = cell;
}

static struct cell* reversed_evens(struct cell* list) {
  struct cell* result = NULL;
  while (list) {
    struct cell* rest = list->next;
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
  static struct cell cells[count];
  long long sum = 0;
  for (int round = 0; round < 60; round++) {
    struct cell* list = NULL;
    for (int i = 0; i < count; i++) {
      cells[i].value = below(10000);
      insert(&list, &cells[i]);
    }
    for (const struct cell* cell = reversed_evens(list); cell; cell = cell->next)
      if (cell->next && cell->value == cell->next->value) sum++;
  }
  return sum;
}
