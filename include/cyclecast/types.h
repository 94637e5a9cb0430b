/* The handles and results that the C API shares. Include it through cyclecast.h. */
#ifndef CYCLECAST_TYPES_H
#define CYCLECAST_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(modernize-use-using): this is C. */

#define CYCLECAST_MAX_BLOCK_INSTRUCTIONS 100000

typedef struct cyclecast_model cyclecast_model;
typedef struct cyclecast_predictor cyclecast_predictor;
typedef struct cyclecast_editor cyclecast_editor;

typedef enum cyclecast_status {
  CYCLECAST_OK,
  CYCLECAST_EMPTY_BLOCK,
  CYCLECAST_CUT_OFF_INSTRUCTION,
  CYCLECAST_INVALID_INSTRUCTION,
  CYCLECAST_EXTENSION_TOO_NEW,
  CYCLECAST_MISSING_ON_CPU,
  CYCLECAST_BLOCK_TOO_LONG,
  CYCLECAST_NULL_ARGUMENT,
  CYCLECAST_NO_SUCH_INDEX
} cyclecast_status;

typedef enum cyclecast_mode {
  CYCLECAST_AUTOMATIC, /* LOOP if it ends in a jump to its start, CALL if in a return. */
  CYCLECAST_UNROLLED,  /* The block is repeated back to back. */
  CYCLECAST_LOOP,      /* Its last instruction jumps to its first. */
  CYCLECAST_CALL       /* It is called repeatedly, with independent arguments. */
} cyclecast_mode;

typedef struct cyclecast_prediction {
  cyclecast_status status; /* On failure, `offset` is the only other valid field. */
  size_t offset;           /* The first byte of the instruction at fault. */
  float cycles;            /* Core cycles per iteration in steady state. */
  float latency;           /* Critical path of one iteration, in cycles. */
  const char* bottleneck;  /* A string literal, such as "ports". */
  cyclecast_mode mode;     /* The mode that was used. */
  int has_placeholder;     /* Nonzero if the cost of some instruction is only a guess. */
} cyclecast_prediction;

typedef struct cyclecast_decoding {
  cyclecast_status status;
  size_t offset; /* The first byte of the instruction at fault. */
  size_t count;  /* The number of instructions. */
} cyclecast_decoding;

/* A decoded instruction. It can be copied and used with any model. Do not save it to a file: its
 * contents differ between releases. */
typedef struct cyclecast_instruction {
  uint64_t opaque[8];
} cyclecast_instruction;

typedef struct cyclecast_code {
  const uint8_t* bytes;
  size_t size;
} cyclecast_code;

typedef struct cyclecast_cost {
  cyclecast_status status;
  size_t offset; /* The first byte of the instruction at fault. */
  float cost;
} cyclecast_cost;

/* NOLINTEND(modernize-use-using) */

#endif
