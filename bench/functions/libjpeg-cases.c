#define JPEG_INTERNALS
#include <stdio.h>

#include "cases.h"
#include "jpeglib.h"
// These two need the one above.
#include "jchuff.h"
#include "jdct.h"

static struct jpeg_compress_struct encoder;
static struct jpeg_decompress_struct decoder;
static jpeg_component_info component, float_component;
static ISLOW_MULT_TYPE steps[DCTSIZE2];
static float float_steps[DCTSIZE2], float_samples[DCTSIZE2];
static DCTELEM samples[DCTSIZE2];
static JCOEF coefficients[DCTSIZE2];
static JSAMPLE limits[2048];
static JSAMPROW rows[16];
static long frequencies[257];
static JHUFF_TBL table;
static c_derived_tbl derived, *derived_place = &derived;

#define FRESH(array) memcpy(output, array, sizeof(array))

void set_up(void) {
  make_text();
  for (int i = 0; i < DCTSIZE2; i++) {
    float_steps[i] = steps[i] = 2 + i / 8 + i % 8;
    float_samples[i] = samples[i] = text[i] - 128;
    coefficients[i] = i / 8 + i % 8 < 5 ? next_random() % 32 - 16 : 0;
  }
  for (size_t i = 0; i < 16; i++) rows[i] = output + 16 * i;
  for (int i = 0; i < piece_size; i++) frequencies[text[i]]++;
  component.dct_table = steps;
  float_component.dct_table = float_steps;
  decoder.sample_range_limit = limits + 256;
  encoder.ac_huff_tbl_ptrs[0] = &table;
  jpeg_gen_optimal_table(&encoder, &table, FRESH(frequencies));
}

CASE(jpeg_fdct_islow, FRESH(samples))
CASE(jpeg_fdct_ifast, FRESH(samples))
CASE(jpeg_fdct_float, FRESH(float_samples))
CASE(jpeg_idct_islow, &decoder, &component, coefficients, rows, 0)
CASE(jpeg_idct_ifast, &decoder, &component, coefficients, rows, 0)
CASE(jpeg_idct_float, &decoder, &float_component, coefficients, rows, 0)
CASE(jpeg_idct_4x4, &decoder, &component, coefficients, rows, 0)
CASE(jpeg_idct_16x16, &decoder, &component, coefficients, rows, 0)
CASE(jpeg_gen_optimal_table, &encoder, &table, FRESH(frequencies))
CASE(jpeg_make_c_derived_tbl, &encoder, FALSE, 0, &derived_place)
