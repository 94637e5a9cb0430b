#include "program/input/objects/formats.h"

#include <array>

namespace cyclecast::input {

// Each format is defined by the file that reads it, as NAME_format.
#define CYCLECAST_OBJECT_FORMATS(FORMAT) \
  FORMAT(elf)                            \
  FORMAT(coff)                           \
  FORMAT(mach_o)                         \
  FORMAT(universal)                      \
  FORMAT(archive)

#define CYCLECAST_DECLARE_OBJECT(name) extern const ObjectFormat name##_format;
CYCLECAST_OBJECT_FORMATS(CYCLECAST_DECLARE_OBJECT)

std::span<const ObjectFormat* const> object_formats() {
#define CYCLECAST_LIST_OBJECT(name) &name##_format,
  static constexpr std::array formats = {CYCLECAST_OBJECT_FORMATS(CYCLECAST_LIST_OBJECT)};
  return formats;
}

const ObjectFormat* recognise_object(std::string_view contents) {
  for (const ObjectFormat* format : object_formats())
    if (format->recognise(contents)) return format;
  return nullptr;
}

}  // namespace cyclecast::input
