#include "support/hex.h"

#include <array>

#include "support/error.h"

namespace cyclecast {
namespace {

constexpr std::string_view lower_digits = "0123456789abcdef";
constexpr std::string_view upper_digits = "0123456789ABCDEF";
constexpr std::uint8_t not_a_digit = 0x10;

constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_a_digit);
  for (std::uint8_t value = 0; value < 16; ++value)
    values[lower_digits[value]] = values[upper_digits[value]] = value;
  return values;
}();

}  // namespace

std::string to_hex(ByteView bytes) {
  std::string digits;
  digits.reserve(2 * bytes.size());
  for (const std::uint8_t byte : bytes) {
    digits += lower_digits[byte >> 4];
    digits += lower_digits[byte & 15];
  }
  return digits;
}

bool read_plain_hex(std::string_view digits, Bytes& bytes) {
  bytes.resize(digits.size() / 2);
  unsigned seen = 0;
  const char* next = digits.data();
  for (std::uint8_t& byte : bytes) {
    const unsigned high = digit_values[static_cast<std::uint8_t>(*next++)];
    const unsigned low = digit_values[static_cast<std::uint8_t>(*next++)];
    seen |= high | low;
    byte = high << 4 | low;
  }
  return digits.size() % 2 == 0 && seen < not_a_digit;
}

Bytes from_hex(std::string_view digits) {
  Bytes bytes;
  if (!read_plain_hex(digits, bytes)) fail("'{:.40}' is not pairs of hex digits", digits);
  return bytes;
}

}  // namespace cyclecast
