#pragma once

#include <span>
#include <string_view>

namespace cyclecast {

/// A file that CMake's cyclecast_embed compiled into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

}  // namespace cyclecast
