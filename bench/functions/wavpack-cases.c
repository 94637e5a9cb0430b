#include "cases.h"
#include "wavpack_local.h"

void decorr_stereo_pass(struct decorr_pass* pass, int32_t* buffer, int32_t count);
uint32_t decorr_mono_buffer(int32_t* buffer, struct decorr_pass* passes, int32_t terms,
                            int32_t count);
uint32_t scan_max_magnitude(int32_t* values, int32_t count);

enum { samples = 512 };

static int32_t signal[samples];
static struct decorr_pass passes[] = {{18, 2}, {2, 2}, {17, 2}};

void set_up(void) {
  for (int i = 1; i < samples; i++)
    signal[i] = signal[i - 1] * 7 / 8 + (int)(next_random() % 2001) - 1000;
}

static int32_t* fresh_signal(void) { return memcpy(output, signal, sizeof signal); }

CASE(decorr_stereo_pass, passes, fresh_signal(), samples / 2)
CASE(decorr_mono_buffer, fresh_signal(), passes, 3, samples)
CASE(scan_max_magnitude, signal, samples)
CASE(log2buffer, signal, samples, 0)
CASE(wp_log2, 40000)
CASE(wp_log2s, -3000)
CASE(wp_exp2s, 3000)
