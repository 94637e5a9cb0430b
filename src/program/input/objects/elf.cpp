// Functions come from both symbol tables and, so that stripped files work, from the unwind tables.
// Callees are named by relocations: the call's own in an object file, and in a linked file that of
// the table slot which the call, or the stub that it goes to, reads.
#include "program/input/objects/elf.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Magic.h>

#include "program/input/objects/code_sections.h"
#include "program/input/objects/described_file.h"
#include "program/input/objects/formats.h"

namespace cyclecast::input {
namespace {

namespace elf = llvm::ELF;
using SectionHeader = ElfFile::SectionHeader;

SymbolKind kind_of(const llvm::object::ELF64LE::Sym& symbol, StringRef name) {
  if (symbol.getType() == elf::STT_FUNC || symbol.getType() == elf::STT_GNU_IFUNC)
    return SymbolKind::function;
  // With -g, NASM takes a label for an object of one byte if `db` follows it, as in its own
  // padding.
  if (symbol.getType() == elf::STT_OBJECT && symbol.st_size != 1) return SymbolKind::data;
  if (symbol.isExternal()) return SymbolKind::function;
  // NASM writes a local label as its parent's name, a dot and its own.
  return name.contains('.') ? SymbolKind::label : SymbolKind::unsure;
}

void add_symbols(const ElfFile& file,
                 llvm::object::ELFObjectFileBase::elf_symbol_iterator_range table,
                 CodeSections& sections) {
  const ElfFile::Object& object = file.object();
  for (const llvm::object::ELFSymbolRef reference : table) {
    const auto& symbol = *file.checked(object.getSymbol(reference.getRawDataRefImpl()));
    if (symbol.getType() == elf::STT_SECTION || symbol.getType() == elf::STT_FILE ||
        symbol.getType() == elf::STT_TLS)
      continue;
    const auto home = file.checked(reference.getSection());
    if (home == object.section_end()) continue;
    const StringRef name = file.checked(reference.getName());
    // NASM numbers the labels inside macros, which would hide those that the user wrote.
    if (name.starts_with("..@") && name.size() > 3 && llvm::isDigit(name[3])) continue;
    // A separate debug file may number its sections in another way, but it has the same addresses.
    const auto index =
        object.isRelocatableObject() ? std::optional(home->getIndex()) : std::nullopt;
    if (home->isText())
      sections.add_symbol(index, symbol.st_value, name, kind_of(symbol, name), symbol.st_size);
  }
}

void add_relocations(const ElfFile& file, CodeSections& sections) {
  const bool linked = !file.object().isRelocatableObject();
  for (const SectionHeader& header : file.checked(file.elf().sections())) {
    if (header.sh_type != elf::SHT_RELA || header.sh_link == 0) continue;
    if (!linked && !sections.has(header.sh_info)) continue;
    const SectionHeader* table = file.checked(file.elf().getSection(header.sh_link));
    const StringRef strings = file.checked(file.elf().getStringTableForSymtab(*table));
    for (const auto& relocation : file.checked(file.elf().relas(header))) {
      const auto type = relocation.getType(false);
      if (linked && type != elf::R_X86_64_JUMP_SLOT && type != elf::R_X86_64_GLOB_DAT) continue;
      const auto* symbol = file.checked(file.elf().getRelocationSymbol(relocation, table));
      StringRef name = symbol ? file.checked(symbol->getName(strings)) : "";
      // A call of a static function in another section names only that section, and an offset in
      // it.
      if (symbol && symbol->getType() == elf::STT_SECTION)
        name = sections.name_at(symbol->st_shndx, relocation.r_addend + 4);
      if (linked)
        sections.name_slot(relocation.r_offset, name);
      else
        sections.name_hole(header.sh_info, relocation.r_offset, name);
    }
  }
}

/// `description` has the full symbol table and the lines. It may be `file` itself.
Program program_of(const ElfFile& file, ElfFile& description, std::shared_ptr<const void> owner) {
  const auto headers = file.checked(file.elf().sections());
  if (headers.empty())
    fail("{}: this ELF file has no section table to find its code by", file.name());
  const bool linked = !file.object().isRelocatableObject();
  CodeSections sections(file.object(), file.name(), description.lines(), std::move(owner));
  std::vector<const SectionHeader*> stubs;
  for (std::size_t index = 0; index < headers.size(); ++index) {
    const SectionHeader& header = headers[index];
    if (header.sh_type != elf::SHT_PROGBITS || (header.sh_flags & elf::SHF_EXECINSTR) == 0)
      continue;
    const StringRef name = file.checked(file.elf().getSectionName(header));
    if (name.starts_with(".plt") || name == ".iplt")
      stubs.push_back(&header);
    else
      sections.add(index, linked ? std::uint64_t{header.sh_addr} : 0,
                   toStringRef(file.checked(file.elf().getSectionContents(header))));
  }
  add_symbols(description, description.object().symbols(), sections);
  add_symbols(file, file.object().getDynamicSymbolIterators(), sections);
  if (linked)
    for (const auto& [address, size] : file.unwound_functions())
      sections.add_symbol(std::nullopt, address, "", SymbolKind::function, size);
  sections.sort_symbols();
  add_relocations(file, sections);
  constexpr std::size_t smallest_stub = 8;
  for (const SectionHeader* header : stubs)
    sections.name_stubs(header->sh_addr,
                        toStringRef(file.checked(file.elf().getSectionContents(*header))),
                        smallest_stub);
  return std::move(sections).program();
}

flow::CodeFile read_described_elf(std::string_view contents, const std::string& name) {
  if (is_gcc_bytecode(contents))
    fail("{}: this object file holds no machine code; compile it without -flto", name);
  const auto file = std::make_shared<DescribedFile>(contents, name);
  return {.name = name,
          .program = program_of(file->code(), file->description(), file),
          .is_linked = is_linked(contents),
          .build_id = file->code().build_id()};
}

}  // namespace

bool is_linked(std::string_view contents) {
  return llvm::identify_magic(contents) != llvm::file_magic::elf_relocatable;
}

bool is_gcc_bytecode(std::string_view contents) {
  using namespace std::string_view_literals;
  // GCC defines this symbol where it leaves the machine code out.
  return !is_linked(contents) && contents.find("\0__gnu_lto_slim\0"sv) != std::string_view::npos &&
         contents.find("\0.gnu.lto_.symtab"sv) != std::string_view::npos;
}

Program read_elf(std::string_view contents, const std::string& name) {
  const auto file = std::make_shared<ElfFile>(contents, name);
  return program_of(*file, *file, file);
}

extern const ObjectFormat elf_format{
    "elf", [](std::string_view contents) { return contents.starts_with(elf::ElfMagic); },
    read_described_elf};

}  // namespace cyclecast::input
