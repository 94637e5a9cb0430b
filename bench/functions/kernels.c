#include "kernels.h"

#include <math.h>

double dot_product(const double* x, const double* y, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += x[i] * y[i];
  return sum;
}

void scale_and_add(float* y, const float* x, float factor, size_t count) {
  for (size_t i = 0; i < count; i++) y[i] += factor * x[i];
}

int sum_of_squares(const int* values, size_t count) {
  int sum = 0;
  for (size_t i = 0; i < count; i++) sum += values[i] * values[i];
  return sum;
}

int largest(const int* values, size_t count) {
  int best = values[0];
  for (size_t i = 1; i < count; i++)
    if (values[i] > best) best = values[i];
  return best;
}

void prefix_sums(int* sums, const int* values, size_t count) {
  int sum = 0;
  for (size_t i = 0; i < count; i++) sums[i] = sum += values[i];
}

double horner(const double* coefficients, size_t count, double x) {
  double value = 0;
  for (size_t i = 0; i < count; i++) value = value * x + coefficients[i];
  return value;
}

void multiply_matrices(double* product, const double* left, const double* right, size_t side) {
  for (size_t i = 0; i < side; i++)
    for (size_t k = 0; k < side; k++)
      for (size_t j = 0; j < side; j++)
        product[i * side + j] += left[i * side + k] * right[k * side + j];
}

void transpose_16(float* to, const float* from) {
  for (int i = 0; i < 16; i++)
    for (int j = 0; j < 16; j++) to[16 * j + i] = from[16 * i + j];
}

void smooth(float* to, const float* from, size_t count) {
  for (size_t i = 1; i + 1 < count; i++) to[i] = (from[i - 1] + 2 * from[i] + from[i + 1]) / 4;
}

void normalize(double* points, size_t count) {
  for (double* point = points; point < points + 2 * count; point += 2) {
    const double length = sqrt(point[0] * point[0] + point[1] * point[1]);
    point[0] /= length;
    point[1] /= length;
  }
}

uint64_t fnv_hash(const unsigned char* bytes, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 0x100000001b3;
  return hash;
}

uint32_t bitwise_crc(const unsigned char* bytes, size_t size) {
  uint32_t crc = ~0U;
  for (size_t i = 0; i < size; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

void count_bytes(unsigned* counts, const unsigned char* bytes, size_t size) {
  for (size_t i = 0; i < size; i++) counts[bytes[i]]++;
}

void upper_case(unsigned char* to, const unsigned char* from, size_t size) {
  for (size_t i = 0; i < size; i++)
    to[i] = from[i] >= 'a' && from[i] <= 'z' ? from[i] - 'a' + 'A' : from[i];
}

size_t count_words(const unsigned char* bytes, size_t size) {
  size_t words = 0;
  for (size_t i = 0; i < size; i++) {
    if (bytes[i] <= ' ') continue;
    words++;
    while (i < size && bytes[i] > ' ') i++;
  }
  return words;
}

size_t lower_bound(const int* sorted, size_t count, int wanted) {
  size_t low = 0;
  while (low < count) {
    const size_t middle = (low + count) / 2;
    if (sorted[middle] < wanted)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

long sum_list(const struct Link* link) {
  long sum = 0;
  for (; link; link = link->next) sum += link->value;
  return sum;
}

uint32_t power_mod(uint32_t base, uint32_t exponent, uint32_t modulus) {
  uint64_t result = 1;
  for (uint64_t square = base; exponent > 0; exponent /= 2, square = square * square % modulus)
    if (exponent % 2) result = result * square % modulus;
  return result;
}

unsigned edit_distance(const unsigned char* first, const unsigned char* second, size_t size) {
  unsigned row[65];
  for (size_t j = 0; j <= size; j++) row[j] = j;
  for (size_t i = 1; i <= size; i++) {
    unsigned diagonal = row[0]++;
    for (size_t j = 1; j <= size; j++) {
      const unsigned replaced = diagonal + (first[i - 1] != second[j - 1]);
      diagonal = row[j];
      const unsigned shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      row[j] = replaced < shifted ? replaced : shifted;
    }
  }
  return row[size];
}

int escape_time(double x, double y, int limit) {
  int steps = 0;
  for (double a = 0, b = 0; steps < limit && a * a + b * b < 4; steps++) {
    const double next = a * a - b * b + x;
    b = 2 * a * b + y;
    a = next;
  }
  return steps;
}
