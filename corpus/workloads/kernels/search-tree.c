// Fills, searches and frees an unbalanced search tree.
#include "kernel.h"

struct Node {
  struct Node *left, *right;
  int key;
};

static struct Node* insert(struct Node* tree, int key) {
  if (tree == NULL) {
    tree = calloc(1, sizeof *tree);
    if (!tree) exit(1);
    tree->key = key;
  } else if (key < tree->key) {
    tree->left = insert(tree->left, key);
  } else if (key > tree->key) {
    tree->right = insert(tree->right, key);
  }
  return tree;
}

static int contains(const struct Node* tree, int key) {
  while (tree && tree->key != key) tree = key < tree->key ? tree->left : tree->right;
  return tree != NULL;
}

static int release(struct Node* tree) {
  int size = 1;
  if (tree->left) size += release(tree->left);
  if (tree->right) size += release(tree->right);
  free(tree);
  return size;
}

static long long kernel(void) {
  long long sum = 0;
  for (int round = 0; round < 20; round++) {
    struct Node* tree = NULL;
    for (int i = 0; i < 5000; i++) tree = insert(tree, below(20000));
    for (int i = 0; i < 5000; i++) sum += contains(tree, below(20000));
    sum += release(tree);
  }
  return sum;
}
