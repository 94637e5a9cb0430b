#include "cases.h"
#include "check.h"

static lzma_check_state hash;
static lzma_vli number;
static const uint8_t encoded[] = {0xf1, 0xa2, 0xc3, 0x94, 0x85, 0x06};
static uint8_t header[LZMA_STREAM_HEADER_SIZE];
static lzma_stream_flags flags = {.check = LZMA_CHECK_CRC64};

void set_up(void) {
  make_text();
  lzma_sha256_init(&hash);
  (void)lzma_stream_header_encode(&flags, header);
}

CASE(lzma_crc32, next_piece(), piece_size, 0)
CASE(lzma_crc64, next_piece(), piece_size / 2, 0)
CASE(lzma_sha256_update, next_piece(), 256, &hash)
CASE(lzma_sha256_finish, &hash)
CASE(lzma_vli_size, 1729000000000)
CASE(lzma_vli_encode, 1729000000000, NULL, output, &(size_t){0}, piece_size)
CASE(lzma_vli_decode, &number, NULL, encoded, &(size_t){0}, sizeof encoded)
CASE(lzma_stream_header_encode, &flags, output)
CASE(lzma_stream_header_decode, &flags, header)
