#include "tables/measured/relatives.h"

#include <fmt/core.h>

#include "x86/forms.h"

namespace cyclecast::tables {
namespace {

/// The form whose name has `replacement` for `part`.
std::optional<x86::FormId> other_form(std::string name, std::string_view part,
                                      std::string_view replacement) {
  const std::size_t start = name.rfind(part);
  if (start == std::string::npos) return std::nullopt;
  return x86::find_form(name.replace(start, part.size(), replacement));
}

std::string vector_register(unsigned bits) {
  return bits > 256 ? "zmm" : bits > 128 ? "ymm" : "xmm";
}

}  // namespace

std::optional<x86::FormId> unmasked_form(const Sample& sample) {
  return other_form(sample.name, sample.names("{z}") ? "{k}{z}" : "{k}", "");
}

std::optional<x86::FormId> register_form(const Sample& sample) {
  const unsigned size = sample.instruction.access_size * 8;
  const bool broadcasts = sample.names("bcst");
  const std::string memory = fmt::format(" m{}{}", size, broadcasts ? "bcst" : "");
  const unsigned bits = broadcasts ? sample.decoded.info.avx.vector_length : size;
  const std::string general = fmt::format("r{}", bits);
  if (!sample.instruction.has(x86::vector)) return other_form(sample.name, memory, " " + general);
  for (const std::string& kind :
       {vector_register(bits), vector_register(bits / 2), std::string("xmm"), std::string("mm"),
        general, std::string("r32")})
    if (const auto form = other_form(sample.name, memory, " " + kind)) return form;
  return std::nullopt;
}

std::optional<x86::FormId> older_multiply_add(const Sample& sample) {
  if (!sample.decoded.newer || !sample.is_like({"pdp", "pmadd52"})) return std::nullopt;
  return other_form(sample.name, sample.decoded.mnemonic(), "vpdpwssd");
}

std::optional<x86::FormId> constant_shift(const Sample& sample) {
  return other_form(sample.name, ", cl", ", imm8");
}

}  // namespace cyclecast::tables
