// Reduces a picture in the PPM format to a palette, and prints its dithered pixels.
#include <stdio.h>

#include "libimagequant.h"

enum { most_pixels = 1 << 19 };
static unsigned char colours[most_pixels][4], indices[most_pixels];

int main(void) {
  int width = 0, height = 0;
  if (scanf("P6 %d %d 255%*c", &width, &height) != 2 || width * height > most_pixels) return 1;
  for (int i = 0; i < width * height && fread(colours[i], 3, 1, stdin); i++) colours[i][3] = 255;
  liq_attr* settings = liq_attr_create();
  liq_image* image = liq_image_create_rgba(settings, colours, width, height, 0);
  liq_result* palette = NULL;
  if (liq_image_quantize(image, settings, &palette) != LIQ_OK) return 1;
  liq_set_dithering_level(palette, 1);
  liq_write_remapped_image(palette, image, indices, sizeof indices);
  fwrite(indices, width, height, stdout);
  return 0;
}
