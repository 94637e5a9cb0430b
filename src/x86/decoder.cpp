// An instruction is a head (prefixes, opcode, ModRM, SIB) and a tail (displacement, immediate). The
// head decides everything but the tail's values, and no head begins another. So heads form a trie,
// with Zydis's answer at each leaf, and real code needs only some thousands of them. The trie is
// filled by Zydis alone: there is no second description of x86's encoding to get wrong.
#include "x86/decoder.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "x86/describe.h"
#include "x86/forms.h"
#include "x86/newer_extensions.h"

namespace cyclecast::x86 {
namespace {

Status decode_with_zydis(ByteView code, Decoded& decoded, Instruction& instruction) noexcept {
  const ZyanStatus status = decode_full(code, decoded);
  if (status == ZYDIS_STATUS_NO_MORE_DATA) return Status::cut_off_instruction;
  // A later Zydis decodes some instructions that have no form.
  const std::optional<FormId> form = ZYAN_SUCCESS(status) ? form_of(decoded) : std::nullopt;
  if (!form)
    return unsupported_extension(code).empty() ? Status::invalid_instruction
                                               : Status::extension_too_new;
  instruction = describe(decoded, *form);
  return Status::ok;
}

/// Reads the `size` bytes before `end`, without a branch on their number. Eight must be readable.
std::int64_t read_signed(const std::uint8_t* end, unsigned size) noexcept {
  static_assert(std::endian::native == std::endian::little);
  std::int64_t word = 0;
  std::memcpy(&word, end - sizeof word, sizeof word);
  return word >> (-8 * size % 64) & -std::int64_t{size != 0};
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

  /// Returns the instruction's length, or 0 if its head is new or it is cut off. The next one's
  /// start comes from the small `tails_`, so that nothing waits for a leaf to arrive from memory.
  std::size_t find(ByteView code, std::size_t offset, Instruction& instruction) noexcept {
    std::size_t end = offset;
    Link link = root;
    do {
      if (end == code.size()) return 0;
      link = child(link, code[end++]);
      if (link == no_link) return 0;
    } while (link < first_leaf);

    const Tail tail = tails_[link - first_leaf];
    end += tail.displacement_size + tail.immediate_size;
    if (end > code.size()) return 0;
    const Instruction& leaf = leaves_[link - first_leaf];
    instruction = leaf;
    const std::uint8_t* const last = code.data() + end;
    instruction.displacement =
        leaf.displacement * read_signed(last - tail.immediate_size, tail.displacement_size);
    instruction.immediate = leaf.immediate + read_signed(last, tail.immediate_size);
    return end - offset;
  }

  void insert(ByteView code, const Decoded& decoded, Instruction instruction) noexcept {
    if (tail_is_irregular(decoded)) return;
    if (leaf_count_ == leaves_.size() || node_count_ + instruction.length > first_leaf) clear();
    // A leaf's displacement is the factor that EVEX applies to a one-byte one, or else 1.
    const std::int64_t raw = decoded.info.raw.disp.value;
    if (instruction.displacement_size > 0)
      instruction.displacement =
          instruction.displacement_size == 1 && raw != 0 ? instruction.displacement / raw : 1;
    if (instruction.immediate_size > 0) instruction.immediate = 0;

    const ByteView head =
        code.first(instruction.length - instruction.displacement_size - instruction.immediate_size);
    Link node = root;
    for (const std::uint8_t byte : head.first(head.size() - 1)) {
      if (child(node, byte) == no_link) child(node, byte) = new_node();
      node = child(node, byte);
    }
    child(node, head.back()) = first_leaf + leaf_count_;
    tails_[leaf_count_] = {instruction.displacement_size, instruction.immediate_size};
    leaves_[leaf_count_++] = instruction;
  }

 private:
  using Link = std::uint16_t;
  static constexpr Link root = 0;
  static constexpr Link no_link = 0;
  static constexpr Link first_leaf = 1 << 14;

  /// The sizes of what follows an instruction's head.
  struct Tail {
    std::uint8_t displacement_size : 4;
    std::uint8_t immediate_size : 4;
  };

  /// Most nodes have a child for only a few bytes, and for the same few. So neighbouring nodes keep
  /// their links for one byte in one cache line.
  static constexpr std::size_t nodes_in_group = 32;
  using Group = std::array<std::array<Link, nodes_in_group>, 256>;

  Link& child(Link node, std::uint8_t byte) noexcept {
    return groups_[node / nodes_in_group][byte][node % nodes_in_group];
  }

  Link new_node() noexcept {
    if (node_count_ % nodes_in_group == 0) groups_[node_count_ / nodes_in_group] = {};
    return node_count_++;
  }

  void clear() noexcept {
    node_count_ = leaf_count_ = 0;
    new_node();
  }

  // Left uninitialised, so that a short run touches few pages.
  alignas(64) std::array<Group, first_leaf / nodes_in_group> groups_;
  std::array<Instruction, (1 << 16) - first_leaf> leaves_;
  std::array<Tail, (1 << 16) - first_leaf> tails_;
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
  // The trie reads a word that ends where a tail does, so the first bytes go through a padded copy.
  constexpr std::size_t margin = sizeof(std::int64_t);
  std::array<std::uint8_t, 2 * margin + ZYDIS_MAX_INSTRUCTION_LENGTH> padded{};
  const std::size_t copied = std::min(code.size(), padded.size() - margin);
  std::copy_n(code.begin(), copied, padded.begin() + margin);
  const std::array<ByteView, 2> sources = {ByteView(padded).subspan(margin, copied), code};

  std::size_t count = 0;
  for (std::size_t offset = 0; offset < code.size(); ++count) {
    if (count == block.size()) return Error{Status::block_too_long, offset};
    if (const std::size_t length = trie_->find(sources[offset >= margin], offset, block[count])) {
      offset += length;
      continue;
    }
    const ByteView rest = code.subspan(offset);
    Decoded decoded;
    const Status status = decode_with_zydis(rest, decoded, block[count]);
    if (status != Status::ok) return Error{status, offset};
    trie_->insert(rest, decoded, block[count]);
    offset += block[count].length;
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
