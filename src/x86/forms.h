// The catalogue of instruction forms, models/forms.tsv, which tools/tables writes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "x86/instruction.h"
#include "x86/zydis.h"

namespace cyclecast::x86 {

struct Form {
  std::string_view name;    ///< See FormName.
  std::string_view needs;   ///< LLVM's names of the CPU features, joined by '+'. May be empty.
  std::string_view sample;  ///< One encoding in hex, with distinct registers.
  FormId like;              ///< The first form that costs the same in all of LLVM's tables.
};

/// Every form, sorted by name. The first call indexes the catalogue, and so allocates.
std::span<const Form> forms();

std::optional<FormId> find_form(std::string_view name) noexcept;
std::optional<FormId> form_of(const Decoded& decoded) noexcept;

}  // namespace cyclecast::x86
