#include "program/input/objects/code_sections.h"

#include <llvm/Object/ELFObjectFile.h>

#include <unordered_map>

#include "program/flow/extents.h"
#include "program/flow/instruction.h"

namespace cyclecast::input {
namespace {

using NamesByAddress = std::unordered_map<std::uint64_t, StringRef>;

/// Returns the slot that `call [rip+N]` or `jmp [rip+N]`, at the start of `code`, reads, or else 0.
std::uint64_t slot_read_by(StringRef code, std::uint64_t address) {
  const std::size_t size = code.size();
  code.consume_front("\xf3\x0f\x1e\xfa");  // This is endbr64,
  code.consume_front("\xf2");              // and this the prefix bnd.
  if ((!code.consume_front("\xff\x25") && !code.consume_front("\xff\x15")) || code.size() < 4)
    return 0;
  const auto displacement = static_cast<std::int32_t>(llvm::support::endian::read32le(code.data()));
  return address + size - code.size() + 4 + displacement;
}

}  // namespace

struct CodeSections::Shared {
  std::shared_ptr<const void> owner;
  const llvm::object::ObjectFile& object;
  std::string name;
  SourceLines& lines;
  NamesByAddress linked;  ///< These are the names of functions, stubs and slots.
};

class CodeSections::ObjectOrigin : public Origin {
 public:
  ObjectOrigin(std::shared_ptr<Shared> shared, std::size_t index, std::uint64_t address,
               StringRef code)
      : shared_(std::move(shared)), index_(index), address_(address), code_(code) {}

  std::size_t file_offset() const { return code_.data() - shared_->object.getData().data(); }
  void name_hole(std::size_t offset, StringRef name) { holes_[offset] = name; }

  std::string place(std::size_t offset) const override {
    return fmt::format("{:#x}", address_ + offset);
  }
  std::string message(std::size_t offset, std::string_view cause) const override {
    return fmt::format("{}: address {} (byte offset {}): {}", shared_->name, place(offset),
                       file_offset() + offset, cause);
  }
  SourceLine source_line(std::size_t offset) const override {
    const bool has_own_addresses = shared_->object.isRelocatableObject();
    return shared_->lines.users_own(
        {address_ + offset,
         has_own_addresses ? index_ : llvm::object::SectionedAddress::UndefSection});
  }
  std::string_view destination(std::size_t offset) const override {
    const StringRef code = code_.substr(offset);
    const auto instruction = flow::decode(as_bytes(code));
    if (!instruction) return "";
    const std::size_t end = offset + instruction->length;
    if (const auto hole = holes_.find(end - 4); hole != holes_.end() && instruction->length > 4)
      return hole->second;
    const auto found = shared_->linked.find(instruction->displacement_size > 0
                                                ? address_ + end + instruction->displacement
                                                : slot_read_by(code, address_ + offset));
    return found == shared_->linked.end() ? "" : found->second;
  }
  std::optional<std::size_t> offset_of(std::uint64_t address) const override {
    return address - address_ < code_.size() ? std::optional(address - address_) : std::nullopt;
  }

 private:
  std::shared_ptr<Shared> shared_;
  std::size_t index_;
  std::uint64_t address_;
  StringRef code_;
  NamesByAddress holes_;
};

CodeSections::CodeSections(const llvm::object::ObjectFile& object, const std::string& name,
                           SourceLines& lines, std::shared_ptr<const void> owner)
    : shared_(std::make_shared<Shared>(Shared{std::move(owner), object, name, lines})) {}

CodeSections::ObjectOrigin& CodeSections::origin_of(const Section& section) {
  return static_cast<ObjectOrigin&>(*section.origin);
}

void CodeSections::add(std::uint64_t index, std::uint64_t address, StringRef code) {
  auto origin = std::make_unique<ObjectOrigin>(shared_, index, address, code);
  Section& section = sections_[index];
  section.bytes = as_bytes(code);
  section.file_offset = origin->file_offset();
  section.origin = std::move(origin);
  if (!code.empty()) by_address_[address] = &section;
}

bool CodeSections::holds(std::uint64_t address) const {
  const auto around = by_address_.lower_bound(address);
  return around != by_address_.end() && around->second->origin->offset_of(address);
}

void CodeSections::add_symbol(std::optional<std::uint64_t> index, std::uint64_t address,
                              StringRef name, SymbolKind kind, std::size_t size) {
  if (index ? !has(*index) : !holds(address)) return;
  Section& section = index ? sections_[*index] : *by_address_.lower_bound(address)->second;
  const std::optional<std::size_t> offset = section.origin->offset_of(address);
  if (!offset) return;
  section.symbols.push_back({*offset, name.str(), kind, size});
  if (!name.empty() && !shared_->object.isRelocatableObject()) name_slot(address, name);
}

void CodeSections::sort_symbols() {
  for (auto& [index, section] : sections_) flow::sort_symbols(section);
}

StringRef CodeSections::name_at(std::uint64_t index, std::size_t offset) const {
  if (!has(index)) return "";
  const std::vector<Symbol>& symbols = sections_.at(index).symbols;
  const auto found = std::ranges::lower_bound(symbols, offset, {}, &Symbol::offset);
  return found != symbols.end() && found->offset == offset ? StringRef(found->name) : "";
}

void CodeSections::name_hole(std::uint64_t index, std::size_t offset, StringRef name) {
  origin_of(sections_.at(index)).name_hole(offset, name);
}

void CodeSections::name_slot(std::uint64_t address, StringRef name) {
  if (address != 0) shared_->linked.emplace(address, name);
}

void CodeSections::name_stubs(std::uint64_t address, StringRef code, std::size_t step) {
  for (std::size_t offset = 0; offset < code.size(); offset += step) {
    const auto slot = shared_->linked.find(slot_read_by(code.substr(offset), address + offset));
    if (slot != shared_->linked.end()) name_slot(address + offset, slot->second);
  }
}

/// LLVM's own accessor asserts a power of two, which a damaged ELF file need not have.
static std::uint64_t alignment_of(const llvm::object::SectionRef& header) {
  const llvm::object::ObjectFile* file = header.getObject();
  if (const auto* elf = llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(file))
    return elf->getSection(header.getRawDataRefImpl())->sh_addralign;
  return file->isELF() ? 1 : header.getAlignment().value();
}

Program CodeSections::program() && {
  for (const llvm::object::SectionRef& header : shared_->object.sections())
    if (has(header.getIndex()) &&
        (!shared_->object.isRelocatableObject() || alignment_of(header) >= flow::placing_alignment))
      sections_[header.getIndex()].address = header.getAddress();
  Program program;
  for (auto& [index, section] : sections_) program.push_back(std::move(section));
  return program;
}

}  // namespace cyclecast::input
