// Bubble sort, which stops once a pass swaps nothing.
#include "kernel.h"

static long long kernel(void) {
  enum { count = 3000 };
  static int values[count];
  for (int i = 0; i < count; i++) values[i] = below(100000);
  int swapped = 1;
  for (int end = count - 1; end > 0 && swapped; end--) {
    swapped = 0;
    for (int i = 0; i < end; i++) {
      if (values[i] > values[i + 1]) {
        const int larger = values[i];
        values[i] = values[i + 1];
        values[i + 1] = larger;
        swapped = 1;
      }
    }
  }
  return values[count / 2];
}
