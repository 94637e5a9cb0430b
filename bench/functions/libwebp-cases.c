#include "cases.h"
#include "src/dsp/lossless.h"

enum { width = 256 };

static uint32_t pixels[width], changed[width];
static int histogram[256];
static const VP8LMultipliers multipliers = {17, 201, 64};

void set_up(void) {
  make_text();
  for (int i = 0; i < width; i++) changed[i] = pixels[i] = next_random();
}

CASE(VP8LPredictor11_C, pixels + next_random() % width, pixels + 1)
CASE(VP8LPredictor13_C, pixels + next_random() % width, pixels + 1)
CASE(VP8LAddGreenToBlueAndRed_C, pixels, width, changed)
CASE(VP8LTransformColorInverse_C, &multipliers, pixels, width, changed)
CASE(VP8LConvertBGRAToRGB_C, pixels, width, output)
CASE(VP8LConvertBGRAToRGB565_C, pixels, width, output)
CASE(VP8LTransformColor_C, &multipliers, changed, width)
CASE(VP8LCollectColorBlueTransforms_C, pixels, 16, 16, 16, 3, 5, histogram)
CASE(VP8LBundleColorMap_C, next_piece(), width, 2, changed)
CASE(WebPMultRow_C, output, next_piece(), width, 0)
