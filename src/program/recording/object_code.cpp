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

}  // namespace

ObjectCode::ObjectCode(const std::string& path)
    : contents_(path), file_(std::in_place, contents_->contents(), path) {
  const input::ElfFile& file = file_->code();
  for (const auto& header : file.checked(file.elf().sections())) {
    if (file.elf().getHeader().e_type == llvm::ELF::ET_EXEC && header.sh_addr != 0) {
      fixed_begin_ = std::min<std::uint64_t>(fixed_begin_, header.sh_addr);
      fixed_end_ = std::max<std::uint64_t>(fixed_end_, header.sh_addr + header.sh_size);
    }
    if ((header.sh_flags & llvm::ELF::SHF_EXECINSTR) == 0 ||
        header.sh_type != llvm::ELF::SHT_PROGBITS || header.sh_size == 0)
      continue;
    sections_[header.sh_addr] = {file.checked(file.elf().getSectionContents(header)),
                                 header.sh_offset,
                                 file.checked(file.elf().getSectionName(header)).contains("plt")};
    functions_.try_emplace(header.sh_addr);
  }
  // The unwind tables outlast stripping, but one of their entries covers all of the stubs.
  for (const auto& [address, size] : file.unwound_functions())
    if (!is_stub(address)) functions_[address].size = size;
  add_symbols();
}

void ObjectCode::add_symbols() {
  for (const input::FunctionSymbol& symbol : file_->function_symbols()) {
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

std::optional<std::uint64_t> ObjectCode::address_of(std::uint64_t offset, ByteView bytes) const {
  for (const auto& [address, section] : sections_) {
    const std::uint64_t into = offset - section.offset;
    if (into < section.bytes.size() && bytes.size() <= section.bytes.size() - into &&
        std::ranges::equal(bytes, section.bytes.subspan(into, bytes.size())))
      return address + into;
  }
  return std::nullopt;
}

bool ObjectCode::is_stub(std::uint64_t address) const {
  return !code_at(address).empty() && sections_.lower_bound(address)->second.holds_stubs;
}

void ObjectCode::add_callee(std::uint64_t address) {
  const auto& [start, around] = *functions_.lower_bound(address);
  if (address - start >= around.size) functions_.try_emplace(address);
}

std::vector<std::pair<std::uint64_t, ByteView>> ObjectCode::functions() const {
  std::vector<std::pair<std::uint64_t, ByteView>> all;
  std::uint64_t next = UINT64_MAX;
  for (const auto& [start, function] : functions_) {
    const ByteView code = code_at(start);
    const std::uint64_t room = std::min<std::uint64_t>(code.size(), next - start);
    all.emplace_back(start, code.first(function.size > 0 ? std::min(function.size, room) : room));
    next = start;
  }
  return all;
}

std::pair<std::uint64_t, std::string_view> ObjectCode::function_at(std::uint64_t address) const {
  const auto& [start, function] = *functions_.lower_bound(address);
  return {start, function.name};
}

}  // namespace cyclecast::recording
