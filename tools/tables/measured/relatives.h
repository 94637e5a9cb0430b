// Forms that do the same work as another, whose cost is a start for the other's.
#pragma once

#include <optional>

#include "tables/sample.h"

namespace cyclecast::tables {

/// "evex vaddps zmm, zmm, zmm" for "evex vaddps zmm{k}{z}, zmm, zmm".
std::optional<x86::FormId> unmasked_form(const Sample& sample);

/// "add r64, r64" for "add r64, m64", and for "add m64, r64".
std::optional<x86::FormId> register_form(const Sample& sample);

/// "shl r64, imm8" for "shl r64, cl".
std::optional<x86::FormId> constant_shift(const Sample& sample);

/// For AVX-IFMA and the later dot products, AVX-VNNI's form with the same operands. They take the
/// same time on every core on which both were measured.
std::optional<x86::FormId> older_multiply_add(const Sample& sample);

}  // namespace cyclecast::tables
