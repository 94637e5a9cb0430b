#include "cases.h"
#include "kernels.h"

enum { count = 256 };

static double doubles[count], more_doubles[count], product[count];
static float floats[count], more_floats[count];
static int integers[count], sorted[count], sums[count];
static unsigned counts[256];
static struct Link links[count];

void set_up(void) {
  make_text();
  for (int i = 0; i < count; i++) {
    integers[i] = next_random() % 1000;
    doubles[i] = more_doubles[i] = floats[i] = 1 + integers[i] / 1000.0F;
    sorted[i] = 4 * i;
    links[i] = (struct Link){i + 1 < count ? &links[i + 1] : NULL, i};
  }
}

CASE(dot_product, doubles, more_doubles, count)
CASE(scale_and_add, more_floats, floats, 0.5F, count)
CASE(sum_of_squares, integers, count)
CASE(largest, integers, count)
CASE(prefix_sums, sums, integers, count)
CASE(horner, doubles, count, 0.5)
CASE(multiply_matrices, product, doubles, more_doubles, 16)
CASE(transpose_16, more_floats, floats)
CASE(smooth, more_floats, floats, count)
CASE(normalize, more_doubles, count / 2)
CASE(fnv_hash, next_piece(), count)
CASE(bitwise_crc, next_piece(), count)
CASE(count_bytes, counts, next_piece(), count)
CASE(upper_case, output, next_piece(), count)
CASE(count_words, next_piece(), count)
CASE(lower_bound, sorted, count, next_random() % 1024)
CASE(sum_list, links)
CASE(power_mod, 3, next_random(), 1000000007)
CASE(edit_distance, next_piece(), text + 99, 32)
CASE(escape_time, -0.5, 0.25, count)
