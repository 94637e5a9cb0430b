#include "calibration/host/probes/code.h"

#include <array>

#include "program/input/text/assembly/assembler.h"
#include "support/error.h"
#include "support/fields.h"
#include "timing/encoding.h"

namespace cyclecast::training {

Bytes code(std::string_view statements) {
  std::vector<std::string_view> lines = {".intel_syntax noprefix"};
  while (!statements.empty()) lines.push_back(take_field(statements, ';'));
  const input::Assembled assembled = input::assemble(lines, input::Toolchain::llvm);
  if (assembled.bad_statement)
    fail("a probe's `{}` does not assemble: {}", lines[*assembled.bad_statement], assembled.cause);
  return assembled.sections.front().bytes;
}

Bytes operator+(Bytes first, const Bytes& second) {
  timing::append(first, second);
  return first;
}

Bytes repeated(const Bytes& part, std::size_t times) { return in_turn({&part, 1}, times); }

Bytes in_turn(std::span<const Bytes> parts, std::size_t count) {
  Bytes block;
  for (std::size_t i = 0; i < count; ++i) timing::append(block, parts[i % parts.size()]);
  return block;
}

Bytes interleaved(std::span<const Bytes> few, std::span<const Bytes> many, std::size_t count) {
  Bytes block;
  std::size_t placed = 0;
  for (std::size_t i = 0; i < few.size(); ++i) {
    timing::append(block, few[i]);
    for (; placed < (i + 1) * count / few.size(); ++placed)
      timing::append(block, many[placed % many.size()]);
  }
  return block;
}

Bytes as_loop(Bytes body) {
  timing::append(body, Bytes{0x48, 0xff, 0xc9});
  timing::append(body, timing::closing_jump(body.size()));
  return body;
}

std::span<const Bytes> fillers() {
  // Two redundant prefixes make `xor edx, edx` as long as the nop, since op caches cannot hold very
  // dense code.
  static const std::array both = {Bytes{0x0f, 0x1f, 0x40, 0}, Bytes{0x3e, 0x40, 0x31, 0xd2}};
  return both;
}

}  // namespace cyclecast::training
