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

#include <cyclecast/analysis.h>
#include <cyclecast/editor.h>
#include <cyclecast/instruction.h>
#include <cyclecast/types.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/* Errors */

/** Returns a description of a status as a string literal.
 * @param status A status returned by any other call. */
const char* cyclecast_status_text(cyclecast_status status);

#ifdef __cplusplus
}
#endif

#endif
