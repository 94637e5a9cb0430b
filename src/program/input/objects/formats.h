// The formats of object files, executables and libraries. To add one, see docs/architecture.md.
#pragma once

#include <span>

#include "program/input/program.h"

namespace cyclecast::input {

struct ObjectFormat {
  std::string_view name;  ///< Its name for --format.
  /// Whether the file starts as those of this format do. It may be given only the file's start.
  bool (*recognise)(std::string_view contents);
  /// The result points into `contents`. Throws Failure, naming `file`, if it is damaged or for
  /// another architecture.
  flow::CodeFile (*read)(std::string_view contents, const std::string& file);
};

std::span<const ObjectFormat* const> object_formats();

/// Returns null if the contents are in none of the formats.
const ObjectFormat* recognise_object(std::string_view contents);

}  // namespace cyclecast::input
