#include "bignum.h"
#include "cases.h"
#include "ifu.h"
#include "jd.h"
#include "mc13d.h"
#include "mc21a.h"
#include "misc.h"
#include "rng.h"

enum { digits = 32, order = 40, per_row = 3 };

// GLPK counts from 1.
static unsigned short number[2 * digits + 1], factor[2 * digits];
static int multiples[1 + order], columns[1 + order * per_row], starts[1 + order];
static int lengths[1 + order], scratch[5][1 + order];
static double unit[order * order], vector[1 + order], work[1 + order];
static IFU factors = {order, order, unit, unit};
static RNG generator;

void set_up(void) {
  for (int i = 0; i < 2 * digits; i++) number[i] = factor[i] = next_random() | 1;
  for (int row = 1; row <= order; row++) {
    multiples[row] = 6 * (1 + next_random() % 100000);
    starts[row] = 1 + (row - 1) * per_row;
    lengths[row] = per_row;
    for (int i = 0; i < per_row; i++) columns[starts[row] + i] = 1 + next_random() % order;
    unit[(row - 1) * (order + 1)] = vector[row] = 1;
  }
  rng_init_rand(&generator, 1);
}

static unsigned short* fresh_number(void) { return memcpy(output, number, sizeof number); }

CASE(_glp_bigmul, digits, digits, fresh_number(), factor)
CASE(_glp_bigdiv, digits, digits, fresh_number(), factor)
CASE(_glp_gcd, 1 + next_random() / 4, 1 + next_random() / 4)
CASE(_glp_gcdn, order, multiples)
CASE(_glp_mc13d, order, columns, starts, lengths, scratch[0], scratch[1], scratch[2], scratch[3],
     scratch[4])
CASE(_glp_mc21a, order, columns, starts, lengths, scratch[0], scratch[1], scratch[2], scratch[3],
     scratch[4])
CASE(_glp_rng_init_rand, &generator, 7)
CASE(_glp_rng_unif_rand, &generator, 1000)
CASE(_glp_jday, 14, 7, 1989)
CASE(_glp_jdate, 2447722, scratch[0], scratch[1], scratch[2])
CASE(_glp_str2int, "-19890714", scratch[0])
CASE(_glp_strspx, strcpy((char*)output, " ROW 12   COLUMN 7   LOWER BOUND  0.5 "))
CASE(_glp_ifu_a_solve, &factors, vector, work)
CASE(_glp_ifu_at_solve, &factors, vector, work)
