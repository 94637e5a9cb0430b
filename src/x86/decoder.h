#pragma once

#include <memory>
#include <vector>

#include "support/hex.h"
#include "x86/instruction.h"

namespace cyclecast::x86 {

/// Decodes the instruction at the start of `code` with Zydis alone: the reference for Decoder.
Status decode_plainly(ByteView code, Instruction& instruction) noexcept;

/// Decodes fast by remembering what Zydis said about each encoding. For one thread at a time.
/// It allocates only when it is made.
class Decoder {
 public:
  Decoder();
  Decoder(Decoder&&) noexcept;
  ~Decoder();

  /// Decodes all of `code` into `block`, and returns the number of instructions.
  Result<std::size_t> decode(ByteView code, std::span<Instruction> block) noexcept;

  /// The same, for callers that can afford to allocate.
  Result<std::vector<Instruction>> decode(ByteView code);

 private:
  class Trie;
  std::unique_ptr<Trie> trie_;
};

}  // namespace cyclecast::x86
