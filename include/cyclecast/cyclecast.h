/* cyclecast's C API: predicts the cycles of x86-64 code without running it.
 *
 * Load a model, make a predictor from it, and pass it machine code. A model is immutable and may be
 * shared between threads. A predictor or an editor may be used by one thread at a time. Once a
 * predictor exists, only cyclecast_explain allocates memory for it.
 *
 * A null handle is safe: the call returns CYCLECAST_NULL_ARGUMENT, NULL, 0 or "", as its return
 * type allows. An array may be NULL if its length is 0.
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

/* The cycles per iteration if only one resource limited the block. */
typedef struct cyclecast_bound {
  const char* name; /* As in cyclecast_prediction.bottleneck. */
  float cycles;
} cyclecast_bound;

/* The work that only these ports can do, in cycles per port. */
typedef struct cyclecast_port_pressure {
  const char* ports; /* Such as "p0/p1". */
  float cycles;
} cyclecast_port_pressure;

typedef struct cyclecast_explained_instruction {
  size_t offset;           /* In bytes from the start of the block. */
  const char* text;        /* In Intel syntax. */
  const char* form;        /* Such as "imul r64, r64". */
  float micro_ops;         /* 0 if the instruction is fused with the jump after it. */
  float latency;           /* Includes the latency of its load, if any. */
  const char* ports;       /* Such as "p2/p3 + p0/p1". */
  const char* layer;       /* Source of the cost: "measured", "inferred" or "fitted". */
  const char* remarks;     /* Separated by ", ". */
  int is_placeholder;      /* Nonzero if the cost is only a guess. */
  int is_critical;         /* Nonzero if it is on the critical chain. */
  const size_t* waits_for; /* Indices of the instructions whose results it reads. */
  size_t waits_for_count;
} cyclecast_explained_instruction;

/* One instruction of one iteration. Cycles count from the issue of the first row. */
typedef struct cyclecast_timeline_row {
  size_t iteration;
  size_t instruction; /* Index in cyclecast_explanation.instructions. */
  uint64_t issued;    /* The cycle in which it was renamed. */
  uint64_t started;
  uint64_t finished; /* The cycle in which its result was ready. */
  uint64_t retired;
  const char* ports;
  const char* wait; /* "nothing", "operand", "load", "port" or "store forwarding". */
  size_t producer;  /* For "operand", the instruction whose result it waited for. */
} cyclecast_timeline_row;

/* Only the library creates this struct, so a later release may add fields at its end. */
typedef struct cyclecast_explanation {
  cyclecast_prediction prediction;
  const cyclecast_bound* bounds;
  size_t bound_count;
  float contention;           /* Predicted cycles minus the largest bound. */
  cyclecast_bound next_bound; /* What would limit the block without its bottleneck. */
  const char* advice;         /* The same in words. */
  const cyclecast_port_pressure* port_pressures;
  size_t port_pressure_count;
  const cyclecast_explained_instruction* instructions;
  size_t instruction_count;
  const size_t* critical_chain; /* Indices in `instructions`. */
  size_t critical_chain_length;
  const char* notes; /* Sentences about uncertain or assumed costs. */
  const cyclecast_timeline_row* timeline;
  size_t timeline_row_count;
  float timeline_pace; /* Cycles per iteration in the timeline. */
  const char* timeline_note;
  const cyclecast_bound* losses; /* Breakdown of `contention` by cause. */
  size_t loss_count;
} cyclecast_explanation;

/* A full register: al, ax and eax are all CYCLECAST_RAX. instruction.hpp has more detail on this
 * and the next three types. */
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

/* Anything that is written partly or conditionally also counts as read. */
typedef struct cyclecast_effects {
  cyclecast_status status; /* On failure, the other fields are empty. */
  const char* form;        /* As cyclecast_instruction_form returns it. */
  size_t length;           /* In bytes. */
  uint64_t registers_read; /* Register n is bit n. */
  uint64_t registers_written;
  uint32_t flags_read;
  uint32_t flags_written;
  uint32_t flags_undefined; /* Written flags whose value differs between CPUs. */
  size_t access_count;
  cyclecast_memory_access accesses[2];
} cyclecast_effects;

/* NOLINTEND(modernize-use-using) */

/* Models */

/** Returns the model of a CPU: the user's calibration if there is one, else the shipped model.
 * @param cpu LLVM's name for the CPU, such as "skylake", or NULL for the host.
 * @param error Receives a null-terminated message on failure. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated.
 * @return A model to release with cyclecast_model_free, or NULL on failure. */
cyclecast_model* cyclecast_model_for_cpu(const char* cpu, char* error, size_t error_size);

/** Loads a model from a file.
 * @param path A file written by `cyclecast calibrate` or `cyclecast blocks train`.
 * @param error Receives a null-terminated message on failure. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated.
 * @return A model to release with cyclecast_model_free, or NULL on failure. */
cyclecast_model* cyclecast_model_load(const char* path, char* error, size_t error_size);

/** Copies a model and changes its load latency, to see what happens if data is not in L1.
 * @param model The model to copy. It is not changed.
 * @param cycles Latency of a plain load in the copy.
 * @param error Receives a null-terminated message on failure. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated.
 * @return A model to release with cyclecast_model_free, or NULL on failure. */
cyclecast_model* cyclecast_model_with_load_latency(const cyclecast_model* model, float cycles,
                                                   char* error, size_t error_size);

/** Releases a model. Predictors made from it stay valid.
 * @param model The model to release, or NULL. */
void cyclecast_model_free(cyclecast_model* model);

/** Returns the name of the CPU that a model describes.
 * @param model The model, which owns the returned string. */
const char* cyclecast_model_cpu(const cyclecast_model* model);

/** Returns how a model was made, such as "shipped from measurements".
 * @param model The model, which owns the returned string. */
const char* cyclecast_model_source(const cyclecast_model* model);

/** Returns a caveat about a model, such as that it borrows another core's costs, or "".
 * @param model The model, which owns the returned string. */
const char* cyclecast_model_note(const cyclecast_model* model);

/* Predicting */

/** Creates a predictor, which owns all the working memory that predictions need.
 * @param model The CPU to predict for. It may be released before the predictor.
 * @return A predictor to release with cyclecast_predictor_free, or NULL if memory runs out. */
cyclecast_predictor* cyclecast_predictor_new(const cyclecast_model* model);

/** Releases a predictor.
 * @param predictor The predictor to release, or NULL. */
void cyclecast_predictor_free(cyclecast_predictor* predictor);

/** Predicts a block with the fast model, in mode CYCLECAST_AUTOMATIC.
 * @param predictor The predictor to use.
 * @param bytes The block's machine code, which must consist of whole instructions.
 * @param size Length of `bytes`. */
cyclecast_prediction cyclecast_predict(cyclecast_predictor* predictor, const uint8_t* bytes,
                                       size_t size);

/** Predicts a block with the simulator, in mode CYCLECAST_AUTOMATIC. The simulator follows each
 * micro-op through the pipeline, so it is slower and more accurate than cyclecast_predict.
 * @param predictor The predictor to use.
 * @param bytes The block's machine code, which must consist of whole instructions.
 * @param size Length of `bytes`. */
cyclecast_prediction cyclecast_simulate(cyclecast_predictor* predictor, const uint8_t* bytes,
                                        size_t size);

/** Calls cyclecast_predict for each of several blocks. One failure does not stop the others.
 * @param predictor The predictor to use.
 * @param blocks The machine code of each block.
 * @param count Number of blocks.
 * @param predictions Receives `count` results, in the order of `blocks`. */
void cyclecast_predict_batch(cyclecast_predictor* predictor, const cyclecast_code* blocks,
                             size_t count, cyclecast_prediction* predictions);

/** Decodes machine code once, so that it can be edited and predicted many times.
 * @param predictor The predictor to use.
 * @param bytes The block's machine code, which must consist of whole instructions.
 * @param size Length of `bytes`.
 * @param block Receives the decoded instructions.
 * @param capacity Number of instructions that fit in `block`. If the code has more, the status is
 *   CYCLECAST_BLOCK_TOO_LONG. */
cyclecast_decoding cyclecast_decode(cyclecast_predictor* predictor, const uint8_t* bytes,
                                    size_t size, cyclecast_instruction* block, size_t capacity);

/** Like cyclecast_predict, for decoded instructions.
 * @param predictor The predictor to use.
 * @param block Instructions from cyclecast_decode, in program order.
 * @param count Number of instructions in `block`.
 * @param mode How the block is repeated. Pass CYCLECAST_LOOP for an edited loop, whose jump
 *   may no longer point at its start. */
cyclecast_prediction cyclecast_predict_decoded(cyclecast_predictor* predictor,
                                               const cyclecast_instruction* block, size_t count,
                                               cyclecast_mode mode);

/** Like cyclecast_simulate, for decoded instructions.
 * @param predictor The predictor to use.
 * @param block Instructions from cyclecast_decode, in program order.
 * @param count Number of instructions in `block`.
 * @param mode How the block is repeated. Pass CYCLECAST_LOOP for an edited loop, whose jump
 *   may no longer point at its start. */
cyclecast_prediction cyclecast_simulate_decoded(cyclecast_predictor* predictor,
                                                const cyclecast_instruction* block, size_t count,
                                                cyclecast_mode mode);

/** Explains the simulator's prediction: the bottleneck, each instruction's cost, and a timeline.
 * @param predictor The predictor to use.
 * @param bytes The block's machine code, which must consist of whole instructions.
 * @param size Length of `bytes`.
 * @param timeline_iterations Iterations to put in the timeline: 0 for no timeline, or -1 for
 *   enough to show the steady state.
 * @param error Receives a null-terminated message on failure. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated.
 * @return An explanation to release with cyclecast_explanation_free, or NULL on failure. It owns
 *   every string and array that it points to. */
const cyclecast_explanation* cyclecast_explain(cyclecast_predictor* predictor, const uint8_t* bytes,
                                               size_t size, int timeline_iterations, char* error,
                                               size_t error_size);

/** Releases an explanation.
 * @param explanation A result of cyclecast_explain, or NULL. */
void cyclecast_explanation_free(const cyclecast_explanation* explanation);

/* Searching */

/** Returns a cost for a search to minimise. It is slightly above the predicted cycles. Unlike them,
 * it also changes when an edit does not touch the bottleneck.
 * @param predictor The predictor to use.
 * @param bytes The block's machine code, which must consist of whole instructions.
 * @param size Length of `bytes`. */
cyclecast_cost cyclecast_search_cost(cyclecast_predictor* predictor, const uint8_t* bytes,
                                     size_t size);

/** Like cyclecast_search_cost, for decoded instructions.
 * @param predictor The predictor to use.
 * @param block Instructions from cyclecast_decode, in program order.
 * @param count Number of instructions in `block`.
 * @param mode How the block is repeated. Pass CYCLECAST_LOOP for an edited loop, whose jump
 *   may no longer point at its start. */
cyclecast_cost cyclecast_search_cost_decoded(cyclecast_predictor* predictor,
                                             const cyclecast_instruction* block, size_t count,
                                             cyclecast_mode mode);

/** Creates an editor, which holds a copy of a block and updates its search cost after each edit.
 * It reuses its work on unchanged instructions, which saves most in mode CYCLECAST_CALL.
 *
 * Each edit returns CYCLECAST_OK, or else leaves the block unchanged. Indices count from 0.
 * @param predictor Supplies the model. It may be released before the editor.
 * @param block Instructions from cyclecast_decode, in program order.
 * @param count Number of instructions in `block`.
 * @param mode How the block is repeated. Pass CYCLECAST_LOOP for an edited loop, whose jump
 *   may no longer point at its start.
 * @return An editor to release with cyclecast_editor_free, or NULL if memory runs out. */
cyclecast_editor* cyclecast_editor_new(cyclecast_predictor* predictor,
                                       const cyclecast_instruction* block, size_t count,
                                       cyclecast_mode mode);

/** Releases an editor.
 * @param editor The editor to release, or NULL. */
void cyclecast_editor_free(cyclecast_editor* editor);

/** Replaces an instruction.
 * @param editor The editor that holds the block.
 * @param index Position of the instruction to replace.
 * @param instruction The new instruction, which is copied. */
cyclecast_status cyclecast_editor_replace(cyclecast_editor* editor, size_t index,
                                          const cyclecast_instruction* instruction);

/** Inserts an instruction.
 * @param editor The editor that holds the block.
 * @param index Position that it will have. Pass the block's length to append.
 * @param instruction The new instruction, which is copied. */
cyclecast_status cyclecast_editor_insert(cyclecast_editor* editor, size_t index,
                                         const cyclecast_instruction* instruction);

/** Removes an instruction.
 * @param editor The editor that holds the block.
 * @param index Position of the instruction to remove. */
cyclecast_status cyclecast_editor_erase(cyclecast_editor* editor, size_t index);

/** Exchanges two instructions.
 * @param editor The editor that holds the block.
 * @param first Position of one instruction.
 * @param second Position of the other. */
cyclecast_status cyclecast_editor_swap(cyclecast_editor* editor, size_t first, size_t second);

/** Undoes the last edit, or does nothing if that edit failed. There is one level of undo.
 * @param editor The editor that holds the block. */
void cyclecast_editor_undo(cyclecast_editor* editor);

/** Returns the search cost of the edited block.
 * @param editor The editor that holds the block.
 * @param limit Lets the editor stop early: if the cost is above `limit`, any value above `limit`
 *   may be returned. Pass INFINITY for the exact cost. */
cyclecast_cost cyclecast_editor_cost(cyclecast_editor* editor, float limit);

/** Returns the edited block. The array is valid until the next edit or undo.
 * @param editor The editor that holds the block.
 * @param count Receives the number of instructions. */
const cyclecast_instruction* cyclecast_editor_block(const cyclecast_editor* editor, size_t* count);

/* Instructions */

/** Returns the length of an instruction in bytes.
 * @param instruction An instruction from cyclecast_decode. */
size_t cyclecast_instruction_length(const cyclecast_instruction* instruction);

/** Returns an instruction's mnemonic and operand kinds, such as "imul r64, r64". The string is
 * valid until the program ends.
 * @param instruction An instruction from cyclecast_decode. */
const char* cyclecast_instruction_form(const cyclecast_instruction* instruction);

/** Returns where an instruction's cost comes from: the literal "measured", "inferred" or "fitted".
 * @param model The model to look it up in.
 * @param instruction An instruction from cyclecast_decode. */
const char* cyclecast_instruction_layer(const cyclecast_model* model,
                                        const cyclecast_instruction* instruction);

/** Returns the registers, flags and memory that an instruction reads and writes. This is much
 * slower than cyclecast_decode, so store the result with the decoded instruction.
 * @param bytes Machine code. Only its first instruction is described.
 * @param size Length of `bytes`. */
cyclecast_effects cyclecast_effects_of(const uint8_t* bytes, size_t size);

/** Returns a register's name as a string literal, such as "rax" or "zmm3".
 * @param one The register. */
const char* cyclecast_register_name(cyclecast_register one);

/** Returns a description of a status as a string literal.
 * @param status A status returned by any other call. */
const char* cyclecast_status_text(cyclecast_status status);

#ifdef __cplusplus
}
#endif

#endif
