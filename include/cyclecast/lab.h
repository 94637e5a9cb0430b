/* An assembler and a clock for C, in libcyclecast-lab. lab.hpp says more about each call. On
 * failure each returns zero and writes up to `error_size` bytes of a message to `error`, which may
 * be NULL.
 */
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
  double cycles; /* It is 0 on failure. */
  double spread;
  int is_clean;
} cyclecast_measurement;

/* Returns the size of the code. As snprintf does, it writes only as much as `capacity` allows. */
size_t cyclecast_assemble(const char* text, uint8_t* bytes, size_t capacity, char* error,
                          size_t error_size);

/* `settings` is NULL, or a list such as {"rcx=64", "rdi=+48", NULL}. */
cyclecast_measurement cyclecast_measure(const uint8_t* bytes, size_t size,
                                        const char* const* settings, char* error,
                                        size_t error_size);

/* Times the blocks against each other, fills in `count` results, and returns how many of them have
 * a figure. The message is about the first that has none. */
size_t cyclecast_measure_many(const cyclecast_code* blocks, size_t count,
                              const char* const* settings, cyclecast_measurement* results,
                              char* error, size_t error_size);

#ifdef __cplusplus
}
#endif

#endif
