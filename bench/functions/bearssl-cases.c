#include "cases.h"
#include "inner.h"

static uint32_t state[8], key[120], des_key[96];
static uint32_t modulus[19], factor[19], product[19];

void set_up(void) {
  make_text();
  br_aes_keysched(key, text, 16);
  br_des_tab_keysched(des_key, text, 24);
  br_i31_decode(modulus, text + 1, 64);
  modulus[1] |= 1;
  br_i31_decode_reduce(factor, text + 100, 64, modulus);
}

CASE(br_md5_round, next_piece(), state)
CASE(br_sha1_round, next_piece(), state)
CASE(br_sha2small_round, next_piece(), state)
CASE(br_chacha20_ct_run, text, text + 32, 0, output, 256)
CASE(br_ghash_ctmul64, output, text, next_piece(), 256)
CASE(br_aes_keysched, key, next_piece(), 16)
CASE(br_aes_big_encrypt, 10, key, output)
CASE(br_aes_small_encrypt, 10, key, output)
CASE(br_aes_ct_bitslice_encrypt, 10, key, state)
CASE(br_des_tab_process_block, 3, des_key, output)
CASE(br_i31_montymul, product, factor, factor, modulus, 0x12345679)
