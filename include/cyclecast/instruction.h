/* What one instruction is and does, in C. Include it through cyclecast.h. */
#ifndef CYCLECAST_INSTRUCTION_H
#define CYCLECAST_INSTRUCTION_H

#include <cyclecast/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */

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

#ifdef __cplusplus
}
#endif

#endif
