#define FSE_STATIC_LINKING_ONLY
#include "cases.h"
#include "common/fse.h"
#include "common/huf.h"
#include "compress/hist.h"

enum { last_symbol = 127, table_log = 9, code_bits = 11 };

static unsigned counts[256], new_counts[256];
static short shares[256];
static HUF_CElt codes[257];
static FSE_CTable states[FSE_CTABLE_SIZE_U32(table_log, 255)];
static uint64_t scratch[2048];
static unsigned char header[512];
static unsigned last = last_symbol;

void set_up(void) {
  make_text();
  HIST_count_simple(counts, &last, text, sizeof text);
  HUF_buildCTable_wksp(codes, counts, last, code_bits, scratch, sizeof scratch);
  FSE_normalizeCount(shares, table_log, counts, sizeof text, last, 0);
  FSE_buildCTable_wksp(states, shares, last, table_log, scratch, sizeof scratch);
  FSE_writeNCount(header, sizeof header, shares, last, table_log);
}

CASE(HIST_count_simple, new_counts, &(unsigned){255}, next_piece(), piece_size)
CASE(HIST_count_wksp, new_counts, &(unsigned){255}, text, sizeof text, scratch, sizeof scratch)
CASE(HUF_buildCTable_wksp, codes, counts, last, code_bits, scratch, sizeof scratch)
CASE(HUF_cardinality, counts, last)
CASE(HUF_validateCTable, codes, counts, last)
CASE(HUF_estimateCompressedSize, codes, counts, last)
CASE(HUF_compress1X_usingCTable, output, sizeof output, next_piece(), piece_size, codes, 0)
CASE(FSE_normalizeCount, shares, table_log, counts, sizeof text, last, 0)
CASE(FSE_writeNCount, output, sizeof output, shares, last, table_log)
CASE(FSE_readNCount, (short*)output, &(unsigned){255}, &(unsigned){0}, header, sizeof header)
CASE(FSE_buildCTable_wksp, states, shares, last, table_log, scratch, sizeof scratch)
CASE(FSE_compress_usingCTable, output, sizeof output, next_piece(), piece_size, states)
