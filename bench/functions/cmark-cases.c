#include "cases.h"
#include "houdini.h"
#include "utf8.h"

/// It never has to grow.
static cmark_strbuf* empty_buffer(void) {
  static cmark_strbuf buffer;
  buffer = (cmark_strbuf){.ptr = output, .asize = sizeof output};
  return &buffer;
}

static const cmark_strbuf whole_text = {.ptr = text, .size = piece_size};

void set_up(void) { make_text(); }

CASE(houdini_escape_html0, empty_buffer(), next_piece(), piece_size, 0)
CASE(houdini_escape_href, empty_buffer(), next_piece(), 128)
CASE(houdini_unescape_ent, empty_buffer(), (const uint8_t*)"hellip; and", 11)
CASE(cmark_utf8proc_check, empty_buffer(), next_piece(), piece_size)
CASE(cmark_utf8proc_iterate, (const uint8_t*)"\xe2\x80\xa6", 3, &(int32_t){0})
CASE(cmark_utf8proc_is_punctuation, 0x2000 + next_random() % 256)
CASE(cmark_strbuf_strrchr, &whole_text, '#', piece_size)
