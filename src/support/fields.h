#pragma once

#include <algorithm>
#include <string_view>

namespace cyclecast {

/// Removes from `text` all up to and including the next separator, and returns what preceded it.
/// For cyclecast's own tables, which have no quoting.
inline std::string_view take_field(std::string_view& text, char separator) noexcept {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

}  // namespace cyclecast
