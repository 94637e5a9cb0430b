#include "timing/generate/versions.h"

#include <algorithm>

#include "timing/encoding.h"
#include "timing/random.h"
#include "x86/decoder.h"

namespace cyclecast::timing {
namespace {

struct Piece {
  Bytes bytes;
  x86::Instruction instruction;

  x86::LocationSet touched() const {
    return instruction.read | instruction.written | x86::set_of(instruction.operands.destination);
  }
};
using Pieces = std::vector<Piece>;

Bytes joined(const Pieces& pieces) {
  Bytes block;
  for (const Piece& piece : pieces) append(block, piece.bytes);
  return block;
}

bool may_swap(const Piece& first, const Piece& second) {
  const auto writes_for = [](const Piece& writer, const Piece& other) {
    return (writer.instruction.written & other.touched()) != 0 ||
           (writer.instruction.has(x86::stores) && other.instruction.has(x86::loads | x86::stores));
  };
  return !writes_for(first, second) && !writes_for(second, first);
}

/// Moves instructions up as far as their dependences allow, as a scheduler hoists loads.
Bytes reordered(Pieces pieces, Random& random) {
  for (std::size_t i = 1; i < pieces.size(); ++i)
    if (random.one_in(2))
      for (std::size_t place = i; place > 0 && may_swap(pieces[place - 1], pieces[place]); --place)
        std::swap(pieces[place - 1], pieces[place]);
  return joined(pieces);
}

/// Stores one result in `odds` below the stack pointer, and loads it again before its next use.
Bytes with_spills(const Pieces& pieces, std::size_t odds, Random& random) {
  constexpr int below_red_zone = -136;
  const auto slot = [](int number) {
    return memory_operand(gpr(rsp), below_red_zone - 8 * number, 8);
  };
  Bytes block;
  x86::LocationSet spilled = 0;
  for (const Piece& piece : pieces) {
    for (int number = 0; number < gpr_count; ++number)
      if ((spilled & piece.touched()) >> number & 1)
        append(block, encode(ZYDIS_MNEMONIC_MOV, {register_operand(gpr(number)), slot(number)}));
    spilled &= ~piece.touched();
    append(block, piece.bytes);
    if (const int result = piece.instruction.operands.results[0];
        result < gpr_count && random.one_in(odds)) {
      append(block, encode(ZYDIS_MNEMONIC_MOV, {slot(result), register_operand(gpr(result))}));
      spilled |= x86::set_of(result);
    }
  }
  return block;
}

}  // namespace

std::vector<Bytes> other_versions(ByteView block) {
  Pieces pieces;
  for (ByteView rest = block; !rest.empty(); rest = rest.subspan(pieces.back().bytes.size())) {
    x86::Instruction instruction{};
    if (x86::decode_plainly(rest, instruction) != Status::ok ||
        instruction.has(x86::pushes | x86::pops | x86::uses_x87 | x86::conditional_jump |
                        x86::always_jumps) ||
        (instruction.written & x86::set_of(x86::location::rsp)) != 0)
      return {};
    pieces.push_back({{rest.begin(), rest.begin() + instruction.length}, instruction});
  }
  Random random(block.size());
  std::vector versions = {reordered(pieces, random), with_spills(pieces, 8, random),
                          with_spills(pieces, 3, random)};
  std::erase_if(versions, [&](const Bytes& version) { return std::ranges::equal(version, block); });
  return versions;
}

}  // namespace cyclecast::timing
