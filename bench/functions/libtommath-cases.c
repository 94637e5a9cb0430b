#include "cases.h"
#include "tommath_private.h"

static mp_int larger, smaller, result;

void set_up(void) {
  make_text();
  (void)mp_init_multi(&larger, &smaller, &result, NULL);
  (void)mp_from_ubin(&larger, text, 257);
  (void)mp_from_ubin(&smaller, text + 300, 256);
  (void)mp_grow(&result, 100);
}

CASE(s_mp_add, &larger, &smaller, &result)
CASE(s_mp_sub, &larger, &smaller, &result)
CASE(s_mp_mul_digs_fast, &larger, &smaller, &result, 72)
CASE(s_mp_sqr_fast, &larger, &result)
CASE(mp_mul_d, &larger, 1000003, &result)
CASE(mp_mul_2, &larger, &result)
CASE(mp_div_2, &larger, &result)
CASE(mp_xor, &larger, &smaller, &result)
CASE(mp_div_3, &larger, NULL, &(mp_digit){0})
