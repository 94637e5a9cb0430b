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

int takeuchi(int x, int y, int z) {
  if (y >= x) return z;
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

int run_machine(const char* text, int* counts) {
  int state = 0;
  for (; *text; text++) {
    switch (*text & 7) {
      case 0: counts[0]++; break;
      case 1: counts[state] = 3; break;
      case 2: state = counts[2]; break;
      case 3: counts[5] ^= state; break;
      case 4:
        if (counts[7] == 0) counts[8] = state;
        break;
      default: state++;
    }
  }
  return state;
}

double sqrt(double);

double sum_roots(const double* const* values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    if (values[i] != 0) sum += sqrt(*values[i]);
  return sum;
}
