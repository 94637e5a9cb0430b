// Reads the counts and the indices in a recording's file. Both throw Failure.
#pragma once

#include "support/json.h"

namespace cyclecast::recording {

inline std::uint64_t whole_number(const Json& value) {
  if (!value.is_number_unsigned()) fail("it has a {} where a count belongs", value.type_name());
  return value.get<std::uint64_t>();
}

inline std::uint32_t index_below(std::size_t limit, const Json& value, std::string_view what) {
  const std::uint64_t index = whole_number(value);
  if (index >= limit) fail("there is no {} {}", what, index);
  return index;
}

}  // namespace cyclecast::recording
