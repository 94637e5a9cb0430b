#include "timing/settings.h"

#include <strings.h>

#include <charconv>

#include "support/error.h"
#include "support/fields.h"
#include "timing/encoding.h"

namespace cyclecast::timing {
namespace {

struct NamedRegister {
  int number;
  unsigned bits;
};

std::optional<NamedRegister> find_register(const std::string& name) {
  for (int number = 0; number < gpr_count; ++number)
    for (const unsigned bits : {64, 32, 16, 8})
      if (strcasecmp(name.c_str(), ZydisRegisterGetString(gpr(number, bits))) == 0)
        return NamedRegister{number, bits};
  return std::nullopt;
}

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

Setting parse_setting(std::string_view text) {
  const auto refusal = [&](std::string_view cause) {
    return UsageFailure(fmt::format("--set {}: {}", text, cause));
  };
  std::string_view value = text;
  std::string_view name = without_blanks(take_field(value, '='));
  take_prefix(name, "%");
  value = without_blanks(value);
  const bool is_offset = take_prefix(value, "+");
  const bool is_negative = !is_offset && take_prefix(value, "-");
  const bool is_hex = take_prefix(value, "0x") || take_prefix(value, "0X");
  std::uint64_t magnitude = 0;
  const auto [end, error] =
      std::from_chars(value.begin(), value.end(), magnitude, is_hex ? 16 : 10);
  if (name.empty() || value.empty() || end != value.end())
    throw refusal("write a value as in rcx=64, or an offset within a cache line as in rdi=+48");
  const std::optional<NamedRegister> named = find_register(std::string(name));
  if (!named)
    throw refusal("only the general registers, rax to r15, and their low parts can be set");

  const std::uint64_t all_ones = ~std::uint64_t{0} >> (64 - named->bits);
  if (error != std::errc() || magnitude > (is_negative ? all_ones / 2 + 1 : all_ones))
    throw refusal(fmt::format("the value does not fit in {} bits", named->bits));
  if (is_offset && magnitude >= cache_line)
    throw refusal(fmt::format("an offset within a cache line is at most {}", cache_line - 1));
  return {named->number, (is_negative ? -magnitude : magnitude) & all_ones, is_offset};
}

}  // namespace cyclecast::timing
