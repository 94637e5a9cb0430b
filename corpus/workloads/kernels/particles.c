// Particles that attract their neighbours and bounce off the walls of a box.
#include "kernel.h"

enum { count = 200 };
static struct {
  double place[3], speed[3];
} bodies[count];

static int attract(int i, int j) {
  double offset[3], squared = 0;
  for (int axis = 0; axis < 3; axis++) {
    offset[axis] = bodies[j].place[axis] - bodies[i].place[axis];
    squared += offset[axis] * offset[axis];
  }
  if (squared >= 0.09) return 0;
  if (squared < 1e-4) squared = 1e-4;
  for (int axis = 0; axis < 3; axis++)
    bodies[i].speed[axis] += 1e-6 * offset[axis] / (squared * sqrt(squared));
  return 1;
}

static long long kernel(void) {
  for (int i = 0; i < count; i++)
    for (int axis = 0; axis < 3; axis++) bodies[i].place[axis] = unit();
  long long pairs = 0;
  for (int step = 0; step < 40; step++) {
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < count; j++)
        if (i != j) pairs += attract(i, j);
      for (int axis = 0; axis < 3; axis++) {
        const double place = bodies[i].place[axis] += bodies[i].speed[axis];
        if (place < 0 || place > 1) bodies[i].speed[axis] = -bodies[i].speed[axis];
      }
    }
  }
  return pairs;
}
