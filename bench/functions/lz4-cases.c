#include "cases.h"
#include "lz4.h"
#include "xxhash.h"

static char packed[2 * piece_size];
static int packed_size;

void set_up(void) {
  make_text();
  packed_size = LZ4_compress_default((const char*)text, packed, piece_size, sizeof packed);
}

CASE(LZ4_compress_default, (const char*)next_piece(), (char*)output, piece_size, sizeof output)
CASE(LZ4_decompress_safe, packed, (char*)output, packed_size, sizeof output)
CASE(LZ4_decompress_fast, packed, (char*)output, piece_size)
CASE(XXH32, next_piece(), piece_size, 0)
CASE(XXH64, next_piece(), piece_size, 0)
