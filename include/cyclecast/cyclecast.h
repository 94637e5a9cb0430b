/* cyclecast's C API: the cycles of x86-64 code, without running it.
 *
 * A model is immutable and may be shared between threads. A predictor serves one thread at a time,
 * and of its calls only cyclecast_explain allocates. A null handle gives CYCLECAST_NULL_ARGUMENT, a
 * message, NULL or "", whichever the call can return. cyclecast.hpp and analysis.hpp say more about
 * each call.
 */
#ifndef CYCLECAST_CYCLECAST_H
#define CYCLECAST_CYCLECAST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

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
  CYCLECAST_AUTOMATIC, /* LOOP after a jump to its own start, CALL after a return. */
  CYCLECAST_UNROLLED,
  CYCLECAST_LOOP,
  CYCLECAST_CALL
} cyclecast_mode;

typedef struct cyclecast_prediction {
  cyclecast_status status; /* Unless it is CYCLECAST_OK, only `offset` means anything. */
  size_t offset;           /* The first byte of the instruction at fault. */
  float cycles;            /* Core cycles per iteration in steady state. */
  float latency;           /* The critical path of one pass. */
  const char* bottleneck;  /* A string literal, such as "ports". */
  cyclecast_mode mode;
  int has_placeholder; /* The model has only a guess for one of the instructions. */
} cyclecast_prediction;

typedef struct cyclecast_decoding {
  cyclecast_status status;
  size_t offset; /* The first byte of the instruction at fault. */
  size_t count;  /* The number of instructions. */
} cyclecast_decoding;

/* Copy it freely and use it with any model, but do not store it. */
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

typedef struct cyclecast_bound {
  const char* name; /* As in cyclecast_prediction.bottleneck. */
  float cycles;
} cyclecast_bound;

typedef struct cyclecast_port_pressure {
  const char* ports;
  float cycles;
} cyclecast_port_pressure;

typedef struct cyclecast_explained_instruction {
  size_t offset;
  const char* text;
  const char* form;
  float micro_ops;
  float latency;
  const char* ports;
  const char* layer;   /* "measured", "inferred" or "fitted". */
  const char* remarks; /* They are joined by ", ". */
  int is_placeholder;
  int is_critical;
  const size_t* waits_for;
  size_t waits_for_count;
} cyclecast_explained_instruction;

typedef struct cyclecast_timeline_row {
  size_t iteration;
  size_t instruction;
  uint64_t issued;
  uint64_t started;
  uint64_t finished;
  uint64_t retired;
  const char* ports;
  const char* wait; /* "nothing", "operand", "load", "port" or "store forwarding". */
  size_t producer;  /* For "operand", the instruction whose result it waited for. */
} cyclecast_timeline_row;

/* Only the library makes these, so a later release may add fields at the end. */
typedef struct cyclecast_explanation {
  cyclecast_prediction prediction;
  const cyclecast_bound* bounds;
  size_t bound_count;
  float contention;
  cyclecast_bound next_bound;
  const char* advice;
  const cyclecast_port_pressure* port_pressures;
  size_t port_pressure_count;
  const cyclecast_explained_instruction* instructions;
  size_t instruction_count;
  const size_t* critical_chain;
  size_t critical_chain_length;
  const char* notes; /* They are sentences, joined by spaces. */
  const cyclecast_timeline_row* timeline;
  size_t timeline_row_count;
  float timeline_pace;
  const char* timeline_note;
  const cyclecast_bound* losses; /* What `contention` is made of. Each name is a cause. */
  size_t loss_count;
} cyclecast_explanation;

/* A whole register. instruction.hpp says more about this and the next three types. */
typedef enum cyclecast_register {
  CYCLECAST_RAX,
  CYCLECAST_RCX,
  CYCLECAST_RDX,
  CYCLECAST_RBX,
  CYCLECAST_RSP,
  CYCLECAST_RBP,
  CYCLECAST_RSI,
  CYCLECAST_RDI,
  CYCLECAST_R8,
  CYCLECAST_R9,
  CYCLECAST_R10,
  CYCLECAST_R11,
  CYCLECAST_R12,
  CYCLECAST_R13,
  CYCLECAST_R14,
  CYCLECAST_R15,
  CYCLECAST_ZMM0 = 16, /* The other 31 follow. */
  CYCLECAST_K0 = 48,   /* The other 7 follow. */
  CYCLECAST_X87 = 56,
  CYCLECAST_RIP,
  CYCLECAST_FS,
  CYCLECAST_GS,
  CYCLECAST_OTHER_REGISTER,
  CYCLECAST_NO_REGISTER
} cyclecast_register;

typedef enum cyclecast_flag {
  CYCLECAST_CARRY_FLAG = 1 << 0,
  CYCLECAST_PARITY_FLAG = 1 << 2,
  CYCLECAST_ADJUST_FLAG = 1 << 4,
  CYCLECAST_ZERO_FLAG = 1 << 6,
  CYCLECAST_SIGN_FLAG = 1 << 7,
  CYCLECAST_DIRECTION_FLAG = 1 << 10,
  CYCLECAST_OVERFLOW_FLAG = 1 << 11
} cyclecast_flag;

typedef struct cyclecast_memory_access {
  int64_t displacement;
  size_t size; /* In bytes, or 0 if the address alone does not say what is touched. */
  cyclecast_register segment;
  cyclecast_register base;
  cyclecast_register index;
  int scale;
  int is_read;
  int is_written;
} cyclecast_memory_access;

/* What is written only in part, or only sometimes, also counts as read. */
typedef struct cyclecast_effects {
  cyclecast_status status; /* Unless it is CYCLECAST_OK, the rest is empty. */
  const char* form;        /* As cyclecast_instruction_form returns it. */
  size_t length;           /* In bytes. */
  uint64_t registers_read; /* Register n is bit n. */
  uint64_t registers_written;
  uint32_t flags_read;
  uint32_t flags_written;
  uint32_t flags_undefined; /* Those written with a value that differs between CPUs. */
  size_t access_count;
  cyclecast_memory_access accesses[2];
} cyclecast_effects;

/* NOLINTEND(modernize-use-using) */

/* `cpu` is LLVM's name, or NULL for the host. On failure these two return NULL and write up to
 * `error_size` bytes of a message to `error`, which may be NULL. */
cyclecast_model* cyclecast_model_for_cpu(const char* cpu, char* error, size_t error_size);
cyclecast_model* cyclecast_model_load(const char* path, char* error, size_t error_size);
/* A copy in which a plain load takes this many cycles. It fails as those two do. */
cyclecast_model* cyclecast_model_with_load_latency(const cyclecast_model* model, float cycles,
                                                   char* error, size_t error_size);
void cyclecast_model_free(cyclecast_model* model);

/* The strings live as long as the model. */
const char* cyclecast_model_cpu(const cyclecast_model* model);
const char* cyclecast_model_source(const cyclecast_model* model);
const char* cyclecast_model_note(const cyclecast_model* model);

/* NULL if memory runs out. The predictor may outlive `model`. */
cyclecast_predictor* cyclecast_predictor_new(const cyclecast_model* model);
void cyclecast_predictor_free(cyclecast_predictor* predictor);

cyclecast_prediction cyclecast_predict(cyclecast_predictor* predictor, const uint8_t* bytes,
                                       size_t size);

/* Slower than cyclecast_predict, and more accurate: it follows each micro-op through the pipeline.
 */
cyclecast_prediction cyclecast_simulate(cyclecast_predictor* predictor, const uint8_t* bytes,
                                        size_t size);
cyclecast_prediction cyclecast_simulate_decoded(cyclecast_predictor* predictor,
                                                const cyclecast_instruction* block, size_t count,
                                                cyclecast_mode mode);

void cyclecast_predict_batch(cyclecast_predictor* predictor, const cyclecast_code* blocks,
                             size_t count, cyclecast_prediction* predictions);

/* Decodes all the bytes into `block`, which has room for `capacity` instructions. */
cyclecast_decoding cyclecast_decode(cyclecast_predictor* predictor, const uint8_t* bytes,
                                    size_t size, cyclecast_instruction* block, size_t capacity);

cyclecast_prediction cyclecast_predict_decoded(cyclecast_predictor* predictor,
                                               const cyclecast_instruction* block, size_t count,
                                               cyclecast_mode mode);

/* A cost for a search to minimise. Unlike the cycles, it moves with nearly every edit. */
cyclecast_cost cyclecast_search_cost(cyclecast_predictor* predictor, const uint8_t* bytes,
                                     size_t size);
cyclecast_cost cyclecast_search_cost_decoded(cyclecast_predictor* predictor,
                                             const cyclecast_instruction* block, size_t count,
                                             cyclecast_mode mode);

/* An editor holds a copy of the `count` instructions at `block`, and gives their search cost again
 * after each edit, reusing its work for the rest. It gains most in mode CYCLECAST_CALL. It takes
 * the predictor's model, and may outlive the predictor. NULL if memory runs out. */
cyclecast_editor* cyclecast_editor_new(cyclecast_predictor* predictor,
                                       const cyclecast_instruction* block, size_t count,
                                       cyclecast_mode mode);
void cyclecast_editor_free(cyclecast_editor* editor);

/* Indices count instructions from 0. `insert` puts the instruction before the one at `index`, or at
 * the end. An edit that does not return CYCLECAST_OK changes nothing. */
cyclecast_status cyclecast_editor_replace(cyclecast_editor* editor, size_t index,
                                          const cyclecast_instruction* instruction);
cyclecast_status cyclecast_editor_insert(cyclecast_editor* editor, size_t index,
                                         const cyclecast_instruction* instruction);
cyclecast_status cyclecast_editor_erase(cyclecast_editor* editor, size_t index);
cyclecast_status cyclecast_editor_swap(cyclecast_editor* editor, size_t first, size_t second);
/* Takes back the last edit, if it was made. Only that one can be undone. */
void cyclecast_editor_undo(cyclecast_editor* editor);

/* The block's search cost. If that is above `limit`, any figure above `limit` may be returned. */
cyclecast_cost cyclecast_editor_cost(cyclecast_editor* editor, float limit);
/* The block as it now is, until the next edit or undo. Its length is written to `count`. */
const cyclecast_instruction* cyclecast_editor_block(const cyclecast_editor* editor, size_t* count);

/* The timeline has `timeline_iterations` iterations: 0 for none, or -1 for enough to show its pace.
 * On failure this returns NULL and a message, as cyclecast_model_load does. The result owns all
 * that it points to. */
const cyclecast_explanation* cyclecast_explain(cyclecast_predictor* predictor, const uint8_t* bytes,
                                               size_t size, int timeline_iterations, char* error,
                                               size_t error_size);
void cyclecast_explanation_free(const cyclecast_explanation* explanation);

size_t cyclecast_instruction_length(const cyclecast_instruction* instruction);

/* What models call it, such as "imul r64, r64". The string lives for ever. */
const char* cyclecast_instruction_form(const cyclecast_instruction* instruction);

/* What the instruction at the start of the bytes reads and writes. This takes far longer than
 * cyclecast_decode, so keep the result beside the decoded instruction. */
cyclecast_effects cyclecast_effects_of(const uint8_t* bytes, size_t size);

/* A string literal, such as "rax" or "zmm3". */
const char* cyclecast_register_name(cyclecast_register one);

/* Where its cost in the model comes from: the string literal "measured", "inferred" or "fitted". */
const char* cyclecast_instruction_layer(const cyclecast_model* model,
                                        const cyclecast_instruction* instruction);

/* A string literal. */
const char* cyclecast_status_text(cyclecast_status status);

#ifdef __cplusplus
}
#endif

#endif
