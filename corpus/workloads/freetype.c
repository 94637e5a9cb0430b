// Renders standard input in the font given, at several sizes and with each kind of hinting.
#include <freetype/freetype.h>
#include <stdio.h>

int main(int argc, char** argv) {
  FT_Library library;
  FT_Face face;
  if (argc != 2 || FT_Init_FreeType(&library) || FT_New_Face(library, argv[1], 0, &face)) return 1;
  const FT_Int32 modes[] = {FT_LOAD_DEFAULT, FT_LOAD_TARGET_LIGHT, FT_LOAD_FORCE_AUTOHINT,
                            FT_LOAD_TARGET_MONO, FT_LOAD_TARGET_LCD};
  FT_UInt previous = 0;
  for (int count = 0, letter; (letter = getchar()) != EOF; count++) {
    if (count % 100 == 0) FT_Set_Pixel_Sizes(face, 0, 10 + count / 100);
    const FT_UInt glyph = FT_Get_Char_Index(face, count % 40 ? letter : letter + 128);
    FT_Vector kerning;
    FT_Get_Kerning(face, previous, glyph, FT_KERNING_DEFAULT, &kerning);
    if (FT_Load_Glyph(face, glyph, FT_LOAD_RENDER | modes[count / 100 % 5])) return 1;
    printf("%ld\n", kerning.x + face->glyph->advance.x);
    fwrite(face->glyph->bitmap.buffer, face->glyph->bitmap.pitch, face->glyph->bitmap.rows, stdout);
    previous = glyph;
  }
  return FT_Done_FreeType(library);
}
