#include "cases.h"
#include "lpc.h"
#include "mdct.h"
#include "os.h"
#include "smallft.h"
#include "window.h"

int ov_ilog(uint32_t value);

enum { samples = 256, order = 16 };

// What is transformed in place is silence, which cannot overflow.
static float signal[samples], silence[samples], spectrum[samples], filter[order];
static mdct_lookup cosines;
static drft_lookup fourier;

void set_up(void) {
  for (int i = 1; i < samples; i++) signal[i] = 0.8F * signal[i - 1] + next_random() / 4e9F - 0.5F;
  mdct_init(&cosines, samples);
  drft_init(&fourier, samples);
  vorbis_lpc_from_data(signal, filter, samples, order);
}

CASE(mdct_forward, &cosines, signal, spectrum)
CASE(mdct_backward, &cosines, signal, spectrum)
CASE(drft_forward, &fourier, silence)
CASE(drft_backward, &fourier, silence)
CASE(vorbis_lpc_from_data, signal, spectrum, samples, order)
CASE(vorbis_lpc_predict, filter, signal, order, spectrum, samples)
CASE(_vorbis_apply_window, silence, (int[]){2, 2}, (long[]){samples, samples}, 1, 1, 1)
CASE(ov_ilog, next_random())
