#include <cyclecast/cyclecast.h>
#include <stdio.h>

int main(void) {
  static const uint8_t multiply[] = {0x48, 0x0f, 0xaf, 0xc0};
  char error[256];
  cyclecast_model* model = cyclecast_model_for_cpu("skylake", error, sizeof error);
  if (!model) return fputs(error, stderr), 1;
  cyclecast_predictor* predictor = cyclecast_predictor_new(model);
  printf("%.0f\n", cyclecast_predict(predictor, multiply, sizeof multiply).cycles);
  cyclecast_predictor_free(predictor);
  cyclecast_model_free(model);
}
