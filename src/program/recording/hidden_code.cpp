// Valgrind tells a program that it runs on a Haswell. A program that asks then takes its AVX2 path,
// and a change to its AVX-512 path has no effect on the counts. So each such path gets a digest,
// by which two recordings can tell that it has changed.
//
// For a function that never ran, the digest covers all of it. Its direct callers that never ran get
// one too, and so do the helpers that nothing else calls. For a function that chooses a path inside
// itself, the digest covers the hidden instructions alone.
#include "program/recording/hidden_code.h"

#include <llvm/Support/xxhash.h>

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

struct FunctionScan {
  ByteView code;
  bool has_run;
  const char* extension = nullptr;
  std::vector<std::uint64_t> callees;
};
using FunctionScans = std::map<std::uint64_t, FunctionScan>;  ///< By their starts.

FunctionScans scan_functions(MappedObject& file, const std::function<bool(Address)>& has_run) {
  FunctionScans scans;
  for (const auto& [start, code] : file.code.functions()) {
    FunctionScan& scan = scans[start] = {code, has_run({&file, start})};
    for_each_instruction(
        start, code, [&](std::uint64_t address, ByteView, const auto& instruction) {
          if (const auto& target = instruction.raw.imm[0]; target.is_relative && target.size == 32)
            if (const std::uint64_t callee = address + instruction.length + target.value.s;
                callee - start >= code.size())
              scan.callees.push_back(callee);
          if (!scan.extension && hidden_extension(instruction) && !has_run({&file, address}))
            scan.extension = hidden_extension(instruction);
        });
  }
  return scans;
}

void mark_callers_and_helpers(FunctionScans& scans, const ObjectCode& object) {
  std::map<std::uint64_t, const char*> kernels, neighbours;
  for (const auto& [start, scan] : scans)
    if (scan.extension && !scan.has_run) kernels[start] = scan.extension;
  for (const auto& [start, extension] : kernels)
    for (const std::uint64_t callee : scans[start].callees)
      if (!object.is_stub(callee)) neighbours[callee] = extension;
  for (const auto& [start, scan] : scans)
    if (!kernels.contains(start))
      for (const std::uint64_t callee : scan.callees) neighbours.erase(callee);
  for (const auto& [start, scan] : scans)
    for (const std::uint64_t callee : scan.callees)
      if (kernels.contains(callee)) neighbours[start] = kernels[callee];
  for (auto& [start, scan] : scans)
    if (!scan.has_run && !scan.extension && neighbours.contains(start))
      scan.extension = neighbours[start];
}

}  // namespace

void add_hidden_code(MappedObject& file, const std::function<bool(Address)>& has_run,
                     std::vector<HiddenCode>& found) {
  FunctionScans scans = scan_functions(file, has_run);
  mark_callers_and_helpers(scans, file.code);
  for (const auto& [start, scan] : scans) {
    if (!scan.extension) continue;
    Bytes unlinked;
    for_each_instruction(start, scan.code, [&](auto, ByteView bytes, const auto& instruction) {
      if (!scan.has_run || hidden_extension(instruction))
        append_unlinked(bytes, instruction, file.code, unlinked);
    });
    // Other programs that read JSON keep only 53 bits of a number.
    const std::uint64_t digest = llvm::xxh3_64bits(unlinked) >> 11;
    found.push_back({file.path, file.name_function_at(start), scan.extension, digest});
  }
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
