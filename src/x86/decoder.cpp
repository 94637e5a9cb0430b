// An instruction is a head (prefixes, opcode, ModRM, SIB) and a tail (displacement, immediate).
// The head decides everything but the tail's values, and no head begins another. So heads form a
// trie, with Zydis's answer at each leaf, and real code needs only some thousands of them. The trie
// is filled by Zydis alone: there is no second account of x86's encoding to get wrong.
#include "x86/decoder.h"

#include <algorithm>

#include "x86/describe.h"
#include "x86/forms.h"
#include "x86/newer_extensions.h"

namespace cyclecast::x86 {
namespace {

Status decode_with_zydis(ByteView code, Decoded& decoded, Instruction& instruction) noexcept {
  const ZyanStatus status = decode_full(code, decoded);
  if (status == ZYDIS_STATUS_NO_MORE_DATA) return Status::cut_off_instruction;
  if (ZYAN_FAILED(status))
    return newer_extension(code).empty() ? Status::invalid_instruction : Status::extension_too_new;
  const std::optional<FormId> form = form_of(decoded);
  if (!form) return Status::invalid_instruction;
  instruction = describe(decoded, *form);
  return Status::ok;
}

std::int64_t read_signed(const std::uint8_t* bytes, unsigned size) noexcept {
  if (size == 1) return static_cast<std::int8_t>(*bytes);
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < size; ++i) bits |= std::uint64_t{bytes[i]} << (8 * i);
  return sign_extend(bits, size);
}

/// Whether the tail holds more than a displacement and an immediate, or does not show how the
/// displacement is scaled.
bool tail_is_irregular(const Decoded& decoded) noexcept {
  const ZydisDecodedInstruction& info = decoded.info;
  const bool names_a_register = std::ranges::count(decoded.operands(), ZYDIS_OPERAND_ENCODING_IS4,
                                                   &ZydisDecodedOperand::encoding) > 0;
  return names_a_register || info.encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW ||
         info.raw.imm[1].size > 0 ||
         (info.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && info.raw.disp.size == 8 &&
          info.raw.disp.value == 0);
}

}  // namespace

class Decoder::Trie {
 public:
  Trie() noexcept { clear(); }

  /// False if the head is new or the instruction is cut off.
  bool find(ByteView code, Instruction& instruction) const noexcept {
    std::size_t head_size = 0;
    Link link = root;
    do {
      if (head_size == code.size()) return false;
      link = nodes_[link][code[head_size++]];
      if (link == no_link) return false;
    } while (link < first_leaf);

    instruction = leaves_[link - first_leaf];
    if (instruction.length > code.size()) return false;
    const std::uint8_t* tail = code.data() + head_size;
    if (const unsigned size = instruction.displacement_size)
      instruction.displacement *= static_cast<std::int32_t>(read_signed(tail, size));
    if (const unsigned size = instruction.immediate_size)
      instruction.immediate = read_signed(tail + instruction.displacement_size, size);
    return true;
  }

  void insert(ByteView code, const Decoded& decoded, Instruction instruction) noexcept {
    if (tail_is_irregular(decoded)) return;
    if (leaf_count_ == leaves_.size() || node_count_ + instruction.length > nodes_.size()) clear();
    // A leaf's displacement is the factor that EVEX applies to a one-byte one, or else 1.
    const std::int64_t raw = decoded.info.raw.disp.value;
    if (instruction.displacement_size > 0)
      instruction.displacement =
          instruction.displacement_size == 1 && raw != 0 ? instruction.displacement / raw : 1;

    const ByteView head =
        code.first(instruction.length - instruction.displacement_size - instruction.immediate_size);
    Link node = root;
    for (const std::uint8_t byte : head.first(head.size() - 1)) {
      if (nodes_[node][byte] == no_link) nodes_[node][byte] = new_node();
      node = nodes_[node][byte];
    }
    nodes_[node][head.back()] = first_leaf + leaf_count_;
    leaves_[leaf_count_++] = instruction;
  }

 private:
  using Link = std::uint16_t;
  static constexpr Link root = 0;
  static constexpr Link no_link = 0;
  static constexpr Link first_leaf = 1 << 14;

  Link new_node() noexcept {
    nodes_[node_count_].fill(no_link);
    return node_count_++;
  }

  void clear() noexcept {
    node_count_ = leaf_count_ = 0;
    new_node();
  }

  // Left uninitialised, so that a short run touches few pages.
  std::array<std::array<Link, 256>, first_leaf> nodes_;
  std::array<Instruction, (1 << 16) - first_leaf> leaves_;
  std::size_t node_count_;
  std::size_t leaf_count_;
};

Status decode_plainly(ByteView code, Instruction& instruction) noexcept {
  Decoded decoded;
  return decode_with_zydis(code, decoded, instruction);
}

Decoder::Decoder() : trie_(std::make_unique<Trie>()) {
  forms();  // Index the catalogue now, so that decoding never allocates.
}
Decoder::Decoder(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

Result<std::size_t> Decoder::decode(ByteView code, std::span<Instruction> block) noexcept {
  std::size_t count = 0;
  for (std::size_t offset = 0; offset < code.size(); offset += block[count++].length) {
    if (count == block.size()) return Error{Status::block_too_long, offset};
    const ByteView rest = code.subspan(offset);
    if (trie_->find(rest, block[count])) continue;
    Decoded decoded;
    const Status status = decode_with_zydis(rest, decoded, block[count]);
    if (status != Status::ok) return Error{status, offset};
    trie_->insert(rest, decoded, block[count]);
  }
  return count;
}

Result<std::vector<Instruction>> Decoder::decode(ByteView code) {
  std::vector<Instruction> block(std::min(code.size(), max_block_instructions));
  const Result<std::size_t> count = decode(code, block);
  if (!count) return count.error();
  return std::vector<Instruction>(block.begin(), block.begin() + *count);
}

}  // namespace cyclecast::x86
