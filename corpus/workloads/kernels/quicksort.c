// Quicksort with Hoare's partition, then binary searches.
#include "kernel.h"

static void sort(int* values, int low, int high) {
  const int pivot = values[(low + high) / 2];
  int i = low, j = high;
  do {
    while (values[i] < pivot) i++;
    while (pivot < values[j]) j--;
    if (i <= j) {
      const int left = values[i];
      values[i++] = values[j];
      values[j--] = left;
    }
  } while (i <= j);
  if (low < j) sort(values, low, j);
  if (i < high) sort(values, i, high);
}

static int find(const int* values, int count, int key) {
  int low = 0, high = count - 1;
  while (low <= high) {
    const int middle = (low + high) / 2;
    if (values[middle] == key) return middle;
    if (values[middle] < key)
      low = middle + 1;
    else
      high = middle - 1;
  }
  return -1;
}

static long long kernel(void) {
  enum { count = 150000 };
  static int values[count];
  for (int i = 0; i < count; i++) values[i] = below(4 * count);
  sort(values, 0, count - 1);
  long long found = 0;
  for (int i = 0; i < count / 2; i++)
    if (find(values, count, below(4 * count)) >= 0) found++;
  return found;
}
