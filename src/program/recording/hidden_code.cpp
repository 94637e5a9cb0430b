// Valgrind tells a program that it runs on a Haswell. A program that asks then takes its AVX2 path,
// and a change to its AVX-512 path has no effect on the counts. So each such path gets a digest,
// by which two recordings can tell that it has changed.
//
// For a function that never ran, the digest covers all of it. Its direct callers that never ran get
// one too, and so do the helpers that nothing else calls. For a function that chooses a path inside
// itself, the digest covers the hidden instructions alone.
#include "program/recording/hidden_code.h"

#include <llvm/Support/xxhash.h>

#include <cstring>
#include <set>

#include "x86/zydis.h"

namespace cyclecast::recording {
namespace {

const char* hidden_extension(const ZydisDecodedInstruction& instruction) {
  switch (instruction.meta.isa_ext) {
    case ZYDIS_ISA_EXT_AVX512EVEX:
    case ZYDIS_ISA_EXT_AVX512VEX: return "AVX-512";
    case ZYDIS_ISA_EXT_ADOX_ADCX: return "ADX";
    case ZYDIS_ISA_EXT_AMX_TILE: return "AMX";
    case ZYDIS_ISA_EXT_AVX_VNNI: return "AVX-VNNI";
    case ZYDIS_ISA_EXT_GFNI: return "GFNI";
    case ZYDIS_ISA_EXT_SHA: return "SHA";
    case ZYDIS_ISA_EXT_VAES: return "VAES";
    case ZYDIS_ISA_EXT_VPCLMULQDQ: return "VPCLMULQDQ";
    default: return nullptr;
  }
}

/// Calls `visit` with the address, the bytes and the decoding of each instruction but the no-ops.
void for_each_instruction(std::uint64_t address, ByteView code, const auto& visit) {
  for (ZydisDecodedInstruction instruction; !code.empty();) {
    const bool is_valid = ZYAN_SUCCESS(x86::decode_without_operands(code, instruction));
    const std::size_t length = is_valid ? instruction.length : 1;
    if (is_valid && instruction.mnemonic != ZYDIS_MNEMONIC_NOP &&
        instruction.mnemonic != ZYDIS_MNEMONIC_INT3)
      visit(address, code.first(length), instruction);
    address += length;
    code = code.subspan(length);
  }
}

/// Appends the instruction with zeros for whatever the linker may have filled in.
void append_unlinked(ByteView bytes, const ZydisDecodedInstruction& instruction,
                     const ObjectCode& object, Bytes& to) {
  const auto start = to.insert(to.end(), bytes.begin(), bytes.end());
  const auto& raw = instruction.raw;
  if ((instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE) ||
      object.is_fixed_address(raw.disp.value))
    std::fill_n(start + raw.disp.offset, raw.disp.size / 8, 0);
  if (raw.imm[0].is_relative || object.is_fixed_address(raw.imm[0].value.u))
    std::fill_n(start + raw.imm[0].offset, raw.imm[0].size / 8, 0);
}

/// Whether `fits` holds for the code from some place that has this byte.
bool occurs(std::uint8_t first, ByteView code, const auto& fits) {
  const std::string_view text(reinterpret_cast<const char*>(code.data()), code.size());
  constexpr std::size_t shortest = 4;
  for (std::size_t at = 0; (at = text.find(char(first), at)) != text.npos; ++at)
    if (at + shortest <= code.size() && fits(code.subspan(at))) return true;
  return false;
}

/// Decoding all of a large library takes seconds. This rules out most functions by their bytes.
bool may_have_hidden_instruction(ByteView code) {
  const auto is_hidden = [](ByteView from) {
    ZydisDecodedInstruction instruction;
    return ZYAN_SUCCESS(x86::decode_without_operands(from, instruction)) &&
           hidden_extension(instruction);
  };
  // Those with neither EVEX nor VEX are in the opcode maps 0f38 and 0f3a, from c8 on.
  const auto is_late_opcode = [](ByteView from) {
    return (from[1] == 0x38 || from[1] == 0x3a) && from[2] >= 0xc8;
  };
  const auto is_hidden_vex = [&](ByteView from) {
    return (from[1] & 0x1e) == 2 && is_hidden(from);
  };
  return occurs(0x62, code, is_hidden) || occurs(0xc4, code, is_hidden_vex) ||
         occurs(0x0f, code, is_late_opcode);
}

/// Visits the target of each direct call and long jump. It does not decode, so it also visits some
/// numbers that are neither, but these are hardly ever the start of a function.
void for_each_callee(std::uint64_t start, ByteView code, const auto& visit) {
  constexpr std::size_t length = 5;
  for (std::size_t at = 0; at + length <= code.size(); ++at) {
    if (code[at] != 0xe8 && code[at] != 0xe9) continue;
    std::int32_t distance = 0;
    std::memcpy(&distance, &code[at + 1], sizeof distance);
    if (const std::uint64_t offset = at + length + distance; offset >= code.size())
      visit(start + offset);
  }
}

using Functions = std::vector<std::pair<std::uint64_t, ByteView>>;
/// The extension that each function needs, by its start.
using Extensions = std::unordered_map<std::uint64_t, const char*>;

/// Finds the callers of the kernels, and the helpers that only kernels call.
Extensions neighbours_of(const Extensions& kernels, const Functions& functions) {
  Extensions helpers, callers;
  if (kernels.empty()) return {};
  for (const auto& [start, code] : functions)
    if (const auto kernel = kernels.find(start); kernel != kernels.end())
      for_each_callee(start, code, [&](std::uint64_t callee) { helpers[callee] = kernel->second; });
  for (const auto& [start, code] : functions)
    if (!kernels.contains(start))
      for_each_callee(start, code, [&](std::uint64_t callee) {
        helpers.erase(callee);
        if (kernels.contains(callee)) callers[start] = kernels.at(callee);
      });
  callers.merge(helpers);
  return callers;
}

std::uint64_t digest_of(ByteView code, bool is_whole, const ObjectCode& object) {
  Bytes unlinked;
  for_each_instruction(0, code, [&](auto, ByteView bytes, const auto& instruction) {
    if (is_whole || hidden_extension(instruction))
      append_unlinked(bytes, instruction, object, unlinked);
  });
  // Other programs that read JSON keep only 53 bits of a number.
  return llvm::xxh3_64bits(unlinked) >> 11;
}

}  // namespace

void add_hidden_code(MappedObject& file, const std::function<bool(Address)>& has_run,
                     std::vector<HiddenCode>& found) {
  const Functions functions = file.code.functions();
  Extensions hidden, kernels;
  for (const auto& [start, code] : functions) {
    if (!may_have_hidden_instruction(code)) continue;
    for_each_instruction(start, code,
                         [&](std::uint64_t address, ByteView, const auto& instruction) {
                           if (const char* extension = hidden_extension(instruction);
                               extension && !has_run({&file, address}))
                             hidden.try_emplace(start, extension);
                         });
    if (hidden.contains(start) && !has_run({&file, start})) kernels[start] = hidden[start];
  }
  for (const auto& [start, extension] : neighbours_of(kernels, functions))
    if (!has_run({&file, start}) && !file.code.is_stub(start)) hidden.try_emplace(start, extension);
  for (const auto& [start, code] : functions)
    if (hidden.contains(start))
      found.push_back({file.path, file.name_function_at(start), hidden[start],
                       digest_of(code, !has_run({&file, start}), file.code)});
}

std::vector<HiddenCode> changed_hidden_code(const Recording& before, const Recording& after) {
  std::vector<HiddenCode> changed;
  if (!before.has_events() || !after.has_events()) return changed;
  std::set<std::string_view> listed;
  for (const auto& [one, other] : {std::pair(&after, &before), std::pair(&before, &after)}) {
    std::set<std::uint64_t> digests;
    for (const HiddenCode& code : other->hidden_code) digests.insert(code.digest);
    for (const HiddenCode& code : one->hidden_code)
      if (!digests.contains(code.digest) && listed.insert(code.symbol).second)
        changed.push_back(code);
  }
  return changed;
}

}  // namespace cyclecast::recording
