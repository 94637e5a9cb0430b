#include "tables/measured/units.h"

namespace cyclecast::tables {
namespace {

Unit integer_unit(const Sample& sample) {
  if (sample.instruction.has(x86::conditional_jump | x86::always_jumps)) return Unit::branch;
  if (sample.is_like({"div", "idiv"})) return Unit::divide;
  if (sample.is_like({"mul", "imul", "crc32", "pdep", "pext"})) return Unit::multiply;
  if (sample.is_like({"sh", "sar", "ro", "rc", "bt", "bzhi", "bextr", "cdq", "cqo", "cwd"}) &&
      !sample.is_like({"cdqe", "cwde"}))
    return Unit::shift;
  return Unit::alu;
}

}  // namespace

Unit unit_of(const Sample& sample) {
  if (!sample.instruction.has(x86::vector)) return integer_unit(sample);
  if (sample.is_like({"div", "sqrt", "fdiv", "fidiv", "fsqrt"})) return Unit::fp_divide;
  if (sample.is_like({"cvt", "bcstne", "round", "rndscale", "reduce"})) return Unit::convert;
  if (sample.leaves_vectors()) return Unit::to_integer;
  if (sample.is_like({"add", "sub", "hadd", "hsub", "fadd", "fsub"})) return Unit::fp_add;
  if (sample.is_like({"mul", "fm", "fnm", "fcm", "dp", "min", "max", "cmp", "rcp", "rsqrt",
                      "scalef", "get", "range", "fixup"}))
    return Unit::fp_multiply;
  if (sample.is_like({"pmul", "pmadd", "pdp", "psad", "pclmul", "aes", "gf2p8", "sha", "sm3", "sm4",
                      "plzcnt"}))
    return Unit::vector_multiply;
  if (sample.is_like({"pslldq",  "psrldq",    "pshuf",      "shuf",   "perm",   "punpck", "unpck",
                      "pack",    "palign",    "align",      "pins",   "ins",    "extr",   "pextr",
                      "pmov",    "broadcast", "pbroadcast", "movh",   "movl",   "movsh",  "movsl",
                      "movddup", "compress",  "pcompress",  "expand", "pexpand"}))
    return Unit::shuffle;
  if (sample.is_like({"psll", "psrl", "psra", "prol", "pror", "pshld", "pshrd"}))
    return Unit::vector_shift;
  return Unit::vector_alu;
}

bool only_accesses_memory(const Sample& sample) {
  if (!sample.touches_memory() || sample.has_old_value() || sample.is_like({"movbe"})) return false;
  if (sample.instruction.has(x86::loads) && sample.is_masked()) return false;
  return sample.is_like({"mov", "kmov", "lddqu", "broadcast", "pbroadcast", "push", "prefetch"}) ||
         sample.mnemonic() == "pop";
}

}  // namespace cyclecast::tables
