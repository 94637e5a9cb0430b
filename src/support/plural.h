#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace cyclecast {

/// Such as "1 block" or "2 blocks". The noun's plural must be regular.
inline std::string pluralize(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace cyclecast
