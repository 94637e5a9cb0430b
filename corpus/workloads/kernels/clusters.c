// Clusters points by k-means.
#include "kernel.h"

enum { count = 6000, means = 16 };
static float points[count][2], centres[means][2];

static int nearest_centre(const float* point) {
  int nearest = 0;
  float least = INFINITY;
  for (int i = 0; i < means; i++) {
    const float dx = point[0] - centres[i][0], dy = point[1] - centres[i][1];
    if (dx * dx + dy * dy < least) {
      least = dx * dx + dy * dy;
      nearest = i;
    }
  }
  return nearest;
}

static long long kernel(void) {
  static int cluster[count];
  for (int i = 0; i < 2 * count; i++) points[i / 2][i % 2] = (float)unit();
  memcpy(centres, points, sizeof centres);
  long long moves = 0;
  for (int round = 0; round < 40; round++) {
    float sums[means][3] = {{0}};
    for (int i = 0; i < count; i++) {
      const int nearest = nearest_centre(points[i]);
      if (nearest != cluster[i]) {
        cluster[i] = nearest;
        moves++;
      }
      sums[nearest][0] += points[i][0];
      sums[nearest][1] += points[i][1];
      sums[nearest][2]++;
    }
    for (int i = 0; i < means; i++)
      for (int axis = 0; axis < 2 && sums[i][2] > 0; axis++)
        centres[i][axis] = sums[i][axis] / sums[i][2];
  }
  return moves;
}
