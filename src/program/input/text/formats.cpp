#include "program/input/text/formats.h"

#include <algorithm>
#include <array>

namespace cyclecast::input {

// Each format is defined by the file that reads it, as NAME_format. The most distinctive come
// first, and whatever no other format recognises is taken for assembly.
#define CYCLECAST_TEXT_FORMATS(FORMAT) \
  FORMAT(hotspot)                      \
  FORMAT(dotnet)                       \
  FORMAT(benchmark_dotnet)             \
  FORMAT(sharplab)                     \
  FORMAT(go)                           \
  FORMAT(go_compiler)                  \
  FORMAT(v8)                           \
  FORMAT(luajit)                       \
  FORMAT(visual_studio)                \
  FORMAT(julia)                        \
  FORMAT(cargo_asm)                    \
  FORMAT(assembler_listing)            \
  FORMAT(hex_dump)                     \
  FORMAT(disassembly)                  \
  FORMAT(hex)                          \
  FORMAT(assembly)                     \
  FORMAT(att)                          \
  FORMAT(intel)                        \
  FORMAT(nasm)                         \
  FORMAT(masm)

#define CYCLECAST_DECLARE_TEXT(name) extern const TextFormat name##_format;
CYCLECAST_TEXT_FORMATS(CYCLECAST_DECLARE_TEXT)

std::span<const TextFormat* const> text_formats() {
#define CYCLECAST_LIST_TEXT(name) &name##_format,
  static constexpr std::array formats = {CYCLECAST_TEXT_FORMATS(CYCLECAST_LIST_TEXT)};
  return formats;
}

const TextFormat& recognise_text(const Text& text) {
  return **std::ranges::find_if(text_formats(), [&](const TextFormat* format) {
    return format->recognise && format->recognise(text);
  });
}

}  // namespace cyclecast::input
