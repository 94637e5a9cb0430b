// Only `count` and `depth` spend their time in tight loops.
void report(int);

static int is_odd_one(const int* cell) {
  if (!cell) return 0;
  return *cell == 77;
}

int count(int** cells, int* found, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    if (__builtin_expect(i == 12345, 0)) found[0] = 0;
    if (is_odd_one(cells[i])) found[total++] = i;
  }
  return total;
}

struct Tree {
  struct Tree *left, *right;
};

int depth(const struct Tree* tree) {
  if (!tree) return 0;
  const int left = depth(tree->left), right = depth(tree->right);
  return 1 + (left > right ? left : right);
}

void report_all(int** cells, int n) {
  for (int i = 0; i < n; i++)
    if (is_odd_one(cells[i])) report(i);
}
