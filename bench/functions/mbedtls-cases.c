#include "cases.h"
#include "mbedtls/arc4.h"
#include "mbedtls/base64.h"
#include "mbedtls/blowfish.h"
#include "mbedtls/camellia.h"
#include "mbedtls/poly1305.h"
#include "mbedtls/ripemd160.h"
#include "mbedtls/sha512.h"
#include "mbedtls/xtea.h"

static mbedtls_arc4_context arc4;
static mbedtls_blowfish_context blowfish;
static mbedtls_camellia_context camellia;
static mbedtls_poly1305_context poly1305;
static mbedtls_ripemd160_context ripemd160;
static mbedtls_sha512_context sha512;
static mbedtls_xtea_context xtea;
static unsigned char encoded[piece_size];
static size_t size;

void set_up(void) {
  make_text();
  mbedtls_arc4_setup(&arc4, text, 16);
  mbedtls_blowfish_setkey(&blowfish, text, 128);
  mbedtls_camellia_setkey_enc(&camellia, text, 128);
  mbedtls_poly1305_starts(&poly1305, text);
  mbedtls_xtea_setup(&xtea, text);
  mbedtls_base64_encode(encoded, sizeof encoded, &size, text, 192);
}

CASE(mbedtls_arc4_setup, &arc4, next_piece(), 16)
CASE(mbedtls_arc4_crypt, &arc4, 256, next_piece(), output)
CASE(mbedtls_base64_encode, output, sizeof output, &size, next_piece(), 192)
CASE(mbedtls_base64_decode, output, sizeof output, &size, encoded, 256)
CASE(mbedtls_blowfish_crypt_ecb, &blowfish, MBEDTLS_BLOWFISH_ENCRYPT, next_piece(), output)
CASE(mbedtls_camellia_crypt_ecb, &camellia, MBEDTLS_CAMELLIA_ENCRYPT, next_piece(), output)
CASE(mbedtls_poly1305_update, &poly1305, next_piece(), 256)
CASE(mbedtls_internal_ripemd160_process, &ripemd160, next_piece())
CASE(mbedtls_internal_sha512_process, &sha512, next_piece())
CASE(mbedtls_xtea_crypt_ecb, &xtea, MBEDTLS_XTEA_ENCRYPT, next_piece(), output)
