#include <libxml/xmlstring.h>

#include "cases.h"

enum { length = 200 };

static xmlChar copy[sizeof text];
void *xmlMalloc, *xmlMallocAtomic, *xmlRealloc, *xmlFree;

void set_up(void) {
  make_text();
  for (int piece = 0; piece < piece_count; piece++)
    text[piece * piece_size + length + next_random() % 32] = 0;
  memcpy(copy, text, sizeof text);
}

static const xmlChar* piece;
static const xmlChar* copy_of_next_piece(void) { return copy + ((piece = next_piece()) - text); }

#define COMPARISON(function)                           \
  void run_##function(void) {                          \
    const xmlChar* const other = copy_of_next_piece(); \
    (void)function(piece, other);                      \
  }

COMPARISON(xmlStrcmp)
COMPARISON(xmlStrEqual)
COMPARISON(xmlStrcasecmp)
CASE(xmlStrchr, next_piece(), '<')
CASE(xmlStrstr, next_piece(), BAD_CAST "cyclecast")
CASE(xmlStrcasestr, next_piece(), BAD_CAST "BLOCKS")
CASE(xmlUTF8Strlen, next_piece())
CASE(xmlCheckUTF8, next_piece())
CASE(xmlUTF8Strsize, next_piece(), 100)
CASE(xmlUTF8Strpos, next_piece(), 50)
CASE(xmlUTF8Strloc, next_piece(), BAD_CAST "\xc3\xa9")
CASE(xmlUTF8Size, BAD_CAST "\xe2\x82\xac")
