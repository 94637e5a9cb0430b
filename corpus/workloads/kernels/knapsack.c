// The knapsack, change in coins, and the longest rising subsequence.
#include "kernel.h"

enum { capacity = 6000, items = 300, count = 2000 };

static int best_load(void) {
  static int best[items + 1][capacity + 1];
  for (int item = 1; item <= items; item++) {
    const int weight = 1 + below(400), value = 1 + below(1000);
    for (int room = 0; room <= capacity; room++) {
      best[item][room] = best[item - 1][room];
      if (weight <= room && best[item - 1][room - weight] + value > best[item][room])
        best[item][room] = best[item - 1][room - weight] + value;
    }
  }
  return best[items][capacity];
}

static int fewest_coins(int amount) {
  static const int coins[] = {1, 3, 7, 20, 55, 130};
  static int fewest[100000];
  for (int sum = 1; sum <= amount; sum++) {
    fewest[sum] = amount;
    for (int i = 0; i < 6; i++)
      if (sum >= coins[i] && fewest[sum - coins[i]] + 1 < fewest[sum])
        fewest[sum] = fewest[sum - coins[i]] + 1;
  }
  return fewest[amount];
}

static int longest_rise(void) {
  static int values[count], lengths[count];
  int longest = 0;
  for (int i = 0; i < count; i++) {
    values[i] = below(count);
    lengths[i] = 1;
    for (int j = 0; j < i; j++)
      if (values[j] < values[i] && lengths[j] >= lengths[i]) lengths[i] = lengths[j] + 1;
    if (longest < lengths[i]) longest = lengths[i];
  }
  return longest;
}

static long long kernel(void) {
  const int load = best_load();
  return load + fewest_coins(99999) + longest_rise();
}
