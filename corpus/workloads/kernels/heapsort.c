// Heapsort and merge sort.
#include "kernel.h"

enum { count = 80000 };

static void sift_down(double* heap, int parent, int size) {
  const double value = heap[parent];
  for (int child = 2 * parent + 1; child < size; child = 2 * parent + 1) {
    if (child + 1 < size && heap[child] < heap[child + 1]) child++;
    if (value >= heap[child]) break;
    heap[parent] = heap[child];
    parent = child;
  }
  heap[parent] = value;
}

static void merge_sort(double* values, int size) {
  static double merged[count];
  if (size < 2) return;
  const int half = size / 2;
  merge_sort(values, half);
  merge_sort(values + half, size - half);
  int i = 0, j = half, out = 0;
  while (i < half && j < size) merged[out++] = values[i] <= values[j] ? values[i++] : values[j++];
  while (i < half) merged[out++] = values[i++];
  memcpy(values, merged, out * sizeof *values);
}

static long long kernel(void) {
  static double heap[count], copy[count];
  for (int i = 0; i < count; i++) heap[i] = copy[i] = unit();
  for (int i = count / 2; i >= 0; i--) sift_down(heap, i, count);
  for (int size = count - 1; size > 0; size--) {
    const double largest = heap[0];
    heap[0] = heap[size];
    heap[size] = largest;
    sift_down(heap, 0, size);
  }
  merge_sort(copy, count);
  for (int i = 0; i < count; i++)
    if (heap[i] != copy[i]) return -1;
  return (long long)(1e9 * heap[count / 3]);
}
