#include "program/flow/instruction.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "x86/decoder.h"
#include "x86/forms.h"
#include "x86/newer_extensions.h"

namespace cyclecast::flow {
namespace {

/// Decodes the first instruction of `bytes`.
Status decode_first(ByteView bytes, x86::Instruction& operation) {
  if (bytes.empty()) return Status::cut_off_instruction;
  thread_local x86::Decoder decoder;
  const Result<std::size_t> count = decoder.decode(bytes, {&operation, 1});
  // The decoder stops with an error when it has no room for a second one.
  return count || count.error().offset > 0 ? Status::ok : count.error().status;
}

Control control_of(const x86::Instruction& operation) {
  if (operation.has(x86::direct_jump))
    return operation.has(x86::always_jumps) ? Control::jump : Control::branch;
  if (operation.has(x86::always_jumps) && operation.has(x86::pushes | x86::pops))
    return operation.has(x86::pushes) ? Control::call : Control::stop;
  const std::string_view form = x86::forms()[operation.form].name;
  const std::string_view mnemonic = form.substr(0, form.find(' '));
  if (mnemonic == "nop") return Control::padding;
  if (mnemonic == "jmp") return Control::indirect_jump;
  const bool traps =
      mnemonic == "hlt" || mnemonic == "int3" || mnemonic == "ud1" || mnemonic == "ud2";
  return traps ? Control::stop : Control::next;
}

}  // namespace

std::optional<std::uint64_t> Instruction::target(std::uint64_t address) const {
  if (control != Control::branch && control != Control::jump) return std::nullopt;
  if (displacement_size == 4 && displacement == 0) return std::nullopt;
  return address + length + displacement;
}

std::string block_too_long() {
  return fmt::format("the block is over the limit of {} instructions", max_block_instructions);
}

std::optional<Instruction> decode(ByteView bytes) {
  Instruction instruction;
  const x86::Instruction& operation = instruction.operation;
  if (decode_first(bytes, instruction.operation) != Status::ok) return std::nullopt;
  instruction.length = operation.length;
  instruction.control = control_of(operation);
  if (instruction.control == Control::call || operation.has(x86::direct_jump)) {
    instruction.displacement_size = operation.immediate_size;
    instruction.displacement = static_cast<std::int32_t>(operation.immediate);
  }
  return instruction;
}

std::string why_undecodable(ByteView bytes) {
  x86::Instruction unused;
  const bool cut_off = decode_first(bytes, unused) == Status::cut_off_instruction;
  const std::string shown =
      to_hex(bytes.first(std::min<std::size_t>(bytes.size(), ZYDIS_MAX_INSTRUCTION_LENGTH)));
  if (cut_off) return fmt::format("the instruction {} is cut off", shown);
  if (const std::string_view extension = x86::unsupported_extension(bytes); !extension.empty())
    return fmt::format("the instruction at the start of {} belongs to {}, which is not supported",
                       shown, extension);
  return fmt::format("invalid instruction: no x86-64 instruction starts with {}", shown);
}

std::size_t padding_length(ByteView bytes) {
  constexpr std::uint8_t int3 = 0xcc;
  std::size_t offset = 0;
  while (offset < bytes.size()) {
    if (bytes[offset] == int3) {
      ++offset;
      continue;
    }
    const auto instruction = decode(bytes.subspan(offset));
    if (!instruction || instruction->control != Control::padding) break;
    offset += instruction->length;
  }
  const bool zeros =
      std::ranges::all_of(bytes.subspan(offset), [](auto byte) { return byte == 0; });
  return zeros ? bytes.size() : offset;
}

std::size_t valid_length(ByteView bytes) {
  std::size_t offset = 0;
  while (const auto instruction = decode(bytes.subspan(offset))) offset += instruction->length;
  return offset;
}

}  // namespace cyclecast::flow
