#include "SigProc_FLP.h"
#include "cases.h"
#include "celt_lpc.h"
#include "mathops.h"
#include "pitch.h"

enum { samples = 240, order = 16 };

static float signal[4 * samples], filtered[samples], correlation[order + 1], reflection[order];
static float filter[order], scratch[samples];

void set_up(void) {
  for (int i = 1; i < 4 * samples; i++)
    signal[i] = 0.8F * signal[i - 1] + next_random() / 4e9F - 0.5F;
  silk_autocorrelation_FLP(correlation, signal, samples, order + 1);
  silk_schur_FLP(reflection, correlation, order);
  _celt_lpc(filter, correlation, order);
}

CASE(isqrt32, next_random() | 1)
CASE(_celt_lpc, scratch, correlation, order)
CASE(celt_fir_c, signal + order, filter, filtered, samples, order, 0)
CASE(celt_iir, signal, filter, filtered, samples, order, (float[order]){0}, 0)
CASE(celt_pitch_xcorr_c, signal, signal + 7, scratch, samples, 32, 0)
CASE(remove_doubling, signal, 512, 16, 2 * samples, &(int){200}, 100, 0.5F, 0)
CASE(silk_energy_FLP, signal, samples)
CASE(silk_inner_product_FLP, signal, signal + samples, samples)
CASE(silk_autocorrelation_FLP, scratch, signal, samples, order + 1)
CASE(silk_schur_FLP, scratch, correlation, order)
CASE(silk_k2a_FLP, scratch, reflection, order)
CASE(silk_scale_copy_vector_FLP, filtered, signal, 0.5F, samples)
