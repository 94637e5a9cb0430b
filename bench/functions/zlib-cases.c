#include "cases.h"
#include "zutil.h"
// zlib's private headers depend on the one above.
#include "inftrees.h"

static unsigned char packed[2 * piece_size];
static uLongf packed_size = sizeof packed;
static unsigned short lengths[288], work[288];
static code table[ENOUGH];

void set_up(void) {
  make_text();
  compress2(packed, &packed_size, text, piece_size, 6);
  for (int i = 0; i < 288; i++) lengths[i] = i < 144 || i >= 280 ? 8 : i < 256 ? 9 : 7;
}

CASE(adler32_z, 1, next_piece(), piece_size)
CASE(crc32_z, 0, next_piece(), piece_size)
CASE(adler32_combine, next_random(), next_random(), piece_size)
CASE(crc32_combine, next_random(), next_random(), 1000)
CASE(inflate_table, LENS, lengths, 288, &(code*){table}, &(unsigned){9}, work)
CASE(uncompress, output, &(uLongf){sizeof output}, packed, packed_size)
