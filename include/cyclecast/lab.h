/* The C API for assembling code and timing it on this CPU. Link with libcyclecast-lab. */
#ifndef CYCLECAST_LAB_H
#define CYCLECAST_LAB_H

#include <cyclecast/cyclecast.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTNEXTLINE(modernize-use-using): this is C. */
typedef struct cyclecast_measurement {
  double cycles; /* Core cycles per iteration, or 0 on failure. */
  double spread; /* Mean deviation of the samples, as a fraction of `cycles`. */
  int is_clean;  /* Nonzero if the core was quiet and the samples agree. */
} cyclecast_measurement;

/** Assembles text into machine code.
 * @param text Assembly in AT&T, Intel, NASM or MASM syntax, or a disassembly listing.
 * @param bytes Receives at most `capacity` bytes of code. May be NULL if `capacity` is 0.
 * @param capacity Size of `bytes`.
 * @param error Receives a null-terminated message on failure. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated.
 * @return The full size of the code, which may exceed `capacity` as with snprintf. 0 on failure. */
size_t cyclecast_assemble(const char* text, uint8_t* bytes, size_t capacity, char* error,
                          size_t error_size);

/** Times a block on this CPU, in sandboxed child processes. Needs Linux on x86-64.
 * @param bytes The block's machine code, which must consist of whole instructions.
 * @param size Length of `bytes`.
 * @param settings Initial register values as for `cyclecast measure --set`, ending in NULL, such as
 *   {"rcx=64", "rdi=+48", NULL}. May be NULL.
 * @param error Receives a null-terminated message on failure. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated. */
cyclecast_measurement cyclecast_measure(const uint8_t* bytes, size_t size,
                                        const char* const* settings, char* error,
                                        size_t error_size);

/** Times several blocks in turn in the same processes, so that drift affects them equally.
 * @param blocks The machine code of each block.
 * @param count Number of blocks.
 * @param settings As for cyclecast_measure. They apply to every block.
 * @param results Receives `count` results. A block that could not be timed has 0 cycles.
 * @param error Receives a message about the first block that failed. May be NULL.
 * @param error_size Size of `error` in bytes. A longer message is truncated.
 * @return The number of blocks that were timed. */
size_t cyclecast_measure_many(const cyclecast_code* blocks, size_t count,
                              const char* const* settings, cyclecast_measurement* results,
                              char* error, size_t error_size);

#ifdef __cplusplus
}
#endif

#endif
