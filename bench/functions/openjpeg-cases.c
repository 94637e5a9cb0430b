#include "cases.h"
#include "opj_includes.h"

enum { pixels = 256, order = 6 };

static _Alignas(32) OPJ_INT32 planes[3][pixels];
static _Alignas(32) OPJ_FLOAT32 real_planes[3][pixels];
static OPJ_FLOAT32 rotation[] = {0, 1, 0, 0, 0, 1, 1, 0, 0};
static OPJ_FLOAT32 matrix[order * order], inverse[order * order];
static OPJ_FLOAT64 norms[order];
static opj_bio_t bits;

void* opj_malloc(size_t size) { return output + piece_size; }
void opj_free(void* memory) {}

void set_up(void) {
  make_text();
  for (int i = 0; i < order * order; i++) matrix[i] = next_random() % 100;
}

static opj_bio_t* writer(void) { return opj_bio_init_enc(&bits, output, piece_size), &bits; }
static opj_bio_t* reader(void) {
  return opj_bio_init_dec(&bits, (OPJ_BYTE*)next_piece(), piece_size), &bits;
}

// The transforms move these pointers on.
#define LIST_OF(rows) \
  (OPJ_BYTE**)(void*[]) { (rows)[0], (rows)[1], (rows)[2] }

CASE(opj_mct_encode, planes[0], planes[1], planes[2], pixels)
CASE(opj_mct_decode, planes[0], planes[1], planes[2], pixels)
CASE(opj_mct_encode_real, real_planes[0], real_planes[1], real_planes[2], pixels)
CASE(opj_mct_decode_real, real_planes[0], real_planes[1], real_planes[2], pixels)
CASE(opj_mct_encode_custom, (OPJ_BYTE*)rotation, pixels, LIST_OF(planes), 3, 0)
CASE(opj_mct_decode_custom, (OPJ_BYTE*)rotation, pixels, LIST_OF(real_planes), 3, 0)
CASE(opj_calculate_norms, norms, order, matrix)
CASE(opj_matrix_inversion_f, memcpy(output, matrix, sizeof matrix), inverse, order)
CASE(opj_bio_write, writer(), next_random(), 24)
CASE(opj_bio_read, reader(), 24)
