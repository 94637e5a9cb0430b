// One decoded instruction of each form, and the questions that the tables ask about it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "x86/instruction.h"
#include "x86/zydis.h"

namespace cyclecast::tables {

struct Sample {
  Sample(std::string form_name, Bytes encoding);

  /// Without AVX's v.
  std::string_view mnemonic() const;
  /// Whether that mnemonic has one of these prefixes.
  bool is_like(std::span<const std::string_view> starts) const;
  bool is_like(std::initializer_list<std::string_view> starts) const {
    return is_like(std::span(starts.begin(), starts.end()));
  }
  bool names(std::string_view part) const { return name.find(part) != std::string::npos; }
  bool is_masked() const { return names("{k}"); }
  bool touches_memory() const { return instruction.has(x86::loads | x86::stores); }
  bool has_old_value() const { return instruction.has(x86::reads_destination | x86::merges); }
  bool gathers_or_scatters() const { return touches_memory() && names("mm]"); }
  /// In bits, of the registers that it names.
  unsigned widest_register() const;
  /// Whether it takes a value from a vector or mask register to a general one or to the flags.
  bool leaves_vectors() const;
  /// Whether it takes one the other way.
  bool enters_vectors() const;

  std::string name;
  Bytes bytes;
  x86::Decoded decoded;
  x86::Instruction instruction;
};

/// Sorted by name, so a form's id is its index.
using Samples = std::vector<Sample>;

/// Those of the catalogue that this program was built with.
Samples catalogue_samples();

}  // namespace cyclecast::tables
