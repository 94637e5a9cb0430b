/* The explanation of a prediction, in C. Include it through cyclecast.h. */
#ifndef CYCLECAST_ANALYSIS_H
#define CYCLECAST_ANALYSIS_H

#include <cyclecast/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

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

/* NOLINTEND(modernize-use-using) */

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

#ifdef __cplusplus
}
#endif

#endif
