#include "cases.h"
#include "private/crc.h"
#include "private/fixed.h"
#include "private/lpc.h"

enum { samples = 512, order = 8 };

static FLAC__int32 signal[32 + samples], residual[samples], restored[32 + samples];
static FLAC__int32 scratch[samples], quantized[32];
static FLAC__real window[samples], windowed[samples], coefficients[32][32];
static double correlation[33], errors[32];
static int shift;

void set_up(void) {
  make_text();
  for (int i = 2; i < 32 + samples; i++)
    signal[i] = (3 * signal[i - 1] - 2 * signal[i - 2]) / 3 + (int)(next_random() % 2001) - 1000;
  for (int i = 0; i < samples; i++) window[i] = 4.0F * i * (samples - i) / samples / samples;
  FLAC__lpc_window_data(signal + 32, window, windowed, samples);
  FLAC__lpc_compute_autocorrelation(windowed, samples, order + 1, correlation);
  FLAC__lpc_compute_lp_coefficients(correlation, &(uint32_t){order}, coefficients, errors);
  FLAC__lpc_quantize_coefficients(coefficients[order - 1], order, 12, quantized, &shift);
  FLAC__fixed_compute_residual(signal + 32, samples, 2, residual);
}

CASE(FLAC__crc8, next_piece(), 16)
CASE(FLAC__crc16, next_piece(), piece_size)
CASE(FLAC__fixed_compute_best_predictor, signal + 32, samples, (float[5]){0})
CASE(FLAC__fixed_compute_residual, signal + 32, samples, 2, scratch)
CASE(FLAC__fixed_restore_signal, residual, samples, 2, restored + 32)
CASE(FLAC__lpc_window_data, signal + 32, window, windowed, samples)
CASE(FLAC__lpc_compute_autocorrelation, windowed, samples, order + 1, correlation)
CASE(FLAC__lpc_compute_lp_coefficients, correlation, &(uint32_t){order}, coefficients, errors)
CASE(FLAC__lpc_compute_residual_from_qlp_coefficients, signal + 32, samples, quantized, order,
     shift, scratch)
CASE(FLAC__lpc_restore_signal, residual, samples, quantized, order, shift, restored + 32)
CASE(FLAC__lpc_max_residual_bps, 16, quantized, order, shift)
