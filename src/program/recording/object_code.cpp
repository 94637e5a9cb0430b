#include "program/recording/object_code.h"

namespace cyclecast::recording {
namespace {

/// Of several names for one function, people know the plainest: malloc, and not __libc_malloc.
bool is_plainer(std::string_view name, std::string_view other) {
  const auto oddness = [](std::string_view text) {
    return std::tuple(text.empty(), text.find_first_not_of('_'), text.size(), text);
  };
  return oddness(name) < oddness(other);
}

std::string_view without_version(std::string_view name) { return name.substr(0, name.find('@')); }

}  // namespace

ObjectCode::ObjectCode(const std::string& path)
    : contents_(path), file_(contents_.contents(), path) {
  const input::ElfFile& file = file_.code();
  for (const auto& header : file.checked(file.elf().sections())) {
    if ((header.sh_flags & llvm::ELF::SHF_EXECINSTR) == 0 ||
        header.sh_type != llvm::ELF::SHT_PROGBITS || header.sh_size == 0)
      continue;
    sections_[header.sh_addr] = {file.checked(file.elf().getSectionContents(header)),
                                 file.checked(file.elf().getSectionName(header)).contains("plt")};
    functions_.try_emplace(header.sh_addr);
  }
  // The unwind tables outlast stripping, but one of their entries covers all of the stubs.
  for (const auto& [address, size] : file.unwound_functions())
    if (!is_stub(address)) functions_[address].size = size;
  add_symbols();
}

void ObjectCode::add_symbols() {
  for (const input::FunctionSymbol& symbol : file_.function_symbols()) {
    Extent& function = functions_[symbol.address];
    function.size = std::max(function.size, symbol.size);
    if (is_plainer(symbol.name, function.name)) function.name = symbol.name;
  }
}

ByteView ObjectCode::code_at(std::uint64_t address) const {
  const auto section = sections_.lower_bound(address);
  if (section == sections_.end()) return {};
  const ByteView bytes = section->second.bytes;
  return bytes.subspan(std::min<std::uint64_t>(address - section->first, bytes.size()));
}

bool ObjectCode::is_stub(std::uint64_t address) const {
  return !code_at(address).empty() && sections_.lower_bound(address)->second.holds_stubs;
}

void ObjectCode::add_callee(std::uint64_t address, const std::string& name) {
  if (code_at(address).empty()) return;
  const auto& [start, around] = *functions_.lower_bound(address);
  if (start != address && address - start < around.size) return;
  if (std::string& known = functions_[address].name; known.empty()) known = without_version(name);
}

std::pair<std::uint64_t, std::string_view> ObjectCode::function_at(std::uint64_t address) const {
  const auto& [start, function] = *functions_.lower_bound(address);
  return {start, function.name};
}

}  // namespace cyclecast::recording
