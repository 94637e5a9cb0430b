// Blocks for the tests of the decoder and the models.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <random>

#include "cost/model/registry.h"
#include "support/files.h"
#include "support/hex.h"
#include "testing.h"
#include "x86/forms.h"

namespace cyclecast::testing {

/// The bytes of a sample under tests/cases that is one line of plain hex.
inline Bytes case_bytes(std::string_view name) {
  const std::string text = read_file(case_path(name));
  return from_hex(text.substr(0, text.find('\n')));
}

/// Neither depends on a calibration of the developer's.
inline Model llvm_tables(std::string_view cpu) {
  return cost::ModelAccess::wrap(std::make_shared<cost::CpuModel>(cost::llvm_model(cpu)));
}
inline Model shipped(std::string_view cpu) {
  return cost::ModelAccess::wrap(std::make_shared<cost::CpuModel>(cost::shipped_model(cpu)));
}

/// The forms were listed with Zydis 4.0. A later version decodes a few more instructions.
constexpr bool zydis_listed_the_forms = ZYDIS_VERSION >> 32 == 0x4'0000;

/// Valid instructions of any form, with random registers, addresses and constants.
inline Bytes random_code(std::mt19937& random, std::size_t instructions) {
  Bytes code;
  while (instructions > 0) {
    const x86::Form& form = x86::forms()[random() % x86::forms().size()];
    if (!form.needs.empty() && random() % 8 != 0) continue;  // Or nearly all would be AVX-512.
    Bytes bytes = from_hex(form.sample);
    const std::size_t changed = random() % bytes.size();
    while (bytes.size() < ZYDIS_MAX_INSTRUCTION_LENGTH) bytes.push_back(random());
    bytes[changed] = random();
    x86::Decoded decoded;
    if (ZYAN_FAILED(x86::decode_full(bytes, decoded))) continue;
    if (!zydis_listed_the_forms && !x86::form_of(decoded)) continue;
    code.insert(code.end(), bytes.begin(), bytes.begin() + decoded.info.length);
    --instructions;
  }
  return code;
}

}  // namespace cyclecast::testing
