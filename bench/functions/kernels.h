#pragma once

#include <stddef.h>
#include <stdint.h>

struct Link {
  const struct Link* next;
  long value;
};

double dot_product(const double* x, const double* y, size_t count);
void scale_and_add(float* y, const float* x, float factor, size_t count);
int sum_of_squares(const int* values, size_t count);
int largest(const int* values, size_t count);
void prefix_sums(int* sums, const int* values, size_t count);
double horner(const double* coefficients, size_t count, double x);
void multiply_matrices(double* product, const double* left, const double* right, size_t side);
void transpose_16(float* to, const float* from);
void smooth(float* to, const float* from, size_t count);
void normalize(double* points, size_t count);
uint64_t fnv_hash(const unsigned char* bytes, size_t size);
uint32_t bitwise_crc(const unsigned char* bytes, size_t size);
void count_bytes(unsigned* counts, const unsigned char* bytes, size_t size);
void upper_case(unsigned char* to, const unsigned char* from, size_t size);
size_t count_words(const unsigned char* bytes, size_t size);
size_t lower_bound(const int* sorted, size_t count, int wanted);
long sum_list(const struct Link* link);
uint32_t power_mod(uint32_t base, uint32_t exponent, uint32_t modulus);
unsigned edit_distance(const unsigned char* first, const unsigned char* second, size_t size);
int escape_time(double x, double y, int limit);
