// Windows' object files (COFF), executables and libraries (PE). A linked file seldom has symbols.
// Its functions then come from its exported names and from its unwind table, which lists all but
// those that leave the stack alone. Its imports name the slots that calls go through.
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/COFF.h>
#include <llvm/Support/Win64EH.h>

#include "program/input/llvm_errors.h"
#include "program/input/objects/code_sections.h"
#include "program/input/objects/formats.h"

namespace cyclecast::input {
namespace {

using llvm::object::COFFObjectFile;

class CoffReader {
 public:
  CoffReader(std::string_view contents, const std::string& name)
      : name_(name),
        file_(std::make_shared<OpenObject<COFFObjectFile>>(
            valid(COFFObjectFile::create({contents, name})), name)),
        object_(*file_->object),
        sections_(object_, name, file_->lines, file_) {}

  flow::CodeFile read() && {
    if (object_.getMachine() != llvm::COFF::IMAGE_FILE_MACHINE_AMD64)
      fail("{}: this Windows file is for {}, not x86-64; compile it for x64", name_,
           std::string_view(llvm::Triple::getArchTypeName(object_.getArch())));
    for (const llvm::object::SectionRef& section : object_.sections())
      if (section.isText() && !section.isVirtual())
        sections_.add(section.getIndex(), section.getAddress(), valid(section.getContents()));
    add_symbols();
    const bool linked = !object_.isRelocatableObject();
    if (linked) {
      add_exports();
      add_unwound_functions();
      name_imports();
    }
    sections_.sort_symbols();
    if (!linked) name_holes();
    return {name_, std::move(sections_).program(), linked};
  }

 private:
  template <class T>
  T valid(llvm::Expected<T> value) const {
    return checked(std::move(value), name_, "Windows file");
  }

  void check(llvm::Error error) const {
    if (error) valid(llvm::Expected<int>(std::move(error)));
  }

  void add_symbols() {
    for (const llvm::object::SymbolRef& reference : object_.symbols()) {
      const llvm::object::COFFSymbolRef symbol = object_.getCOFFSymbol(reference);
      if (symbol.getSectionNumber() <= 0 || symbol.isSectionDefinition() ||
          symbol.isFunctionLineInfo())
        continue;
      const StringRef name = valid(reference.getName());
      if (name.starts_with(".text") || name.starts_with(".weak.")) continue;
      const bool is_function =
          symbol.isExternal() || symbol.getComplexType() == llvm::COFF::IMAGE_SYM_DTYPE_FUNCTION;
      const bool is_label = name.starts_with("$") || name.contains('.');
      sections_.add_symbol(symbol.getSectionNumber() - 1, valid(reference.getAddress()), name,
                           is_function ? SymbolKind::function
                           : is_label  ? SymbolKind::label
                                       : SymbolKind::unsure);
    }
  }

  void add_exports() {
    for (const llvm::object::ExportDirectoryEntryRef& entry : object_.export_directories()) {
      std::uint32_t address = 0;
      StringRef name;
      check(entry.getExportRVA(address));
      if (!sections_.holds(object_.getImageBase() + address)) continue;
      check(entry.getSymbolName(name));
      sections_.add_symbol(std::nullopt, object_.getImageBase() + address, name,
                           SymbolKind::function);
    }
  }

  /// An entry whose unwind information is chained is a further piece of the function before it.
  bool continues_function(const llvm::Win64EH::RuntimeFunction& entry) const {
    llvm::ArrayRef<std::uint8_t> information;
    constexpr int version_bits = 3;
    return !llvm::errorToBool(
               object_.getRvaAndSizeAsBytes(entry.UnwindInfoOffset, 1, information)) &&
           is_in_file(information) &&
           (information[0] >> version_bits & llvm::Win64EH::UNW_ChainInfo) != 0;
  }

  bool is_in_file(llvm::ArrayRef<std::uint8_t> bytes) const {
    const StringRef file = object_.getData();
    return bytes.begin() >= file.bytes_begin() && bytes.end() <= file.bytes_end();
  }

  void add_unwound_functions() {
    using llvm::Win64EH::RuntimeFunction;
    const llvm::object::data_directory* table =
        object_.getDataDirectory(llvm::COFF::EXCEPTION_TABLE);
    if (!table || table->Size == 0) return;
    llvm::ArrayRef<std::uint8_t> bytes;
    check(object_.getRvaAndSizeAsBytes(table->RelativeVirtualAddress, table->Size, bytes));
    if (!is_in_file(bytes))
      fail("{}: damaged or cut-off Windows file: it ends inside its unwind table", name_);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> extents;
    for (const RuntimeFunction& entry :
         std::span(reinterpret_cast<const RuntimeFunction*>(bytes.data()),
                   bytes.size() / sizeof(RuntimeFunction))) {
      if (!extents.empty() && extents.back().second == entry.StartAddress &&
          continues_function(entry))
        extents.back().second = entry.EndAddress;
      else
        extents.emplace_back(entry.StartAddress, entry.EndAddress);
    }
    for (const auto& [begin, end] : extents)
      sections_.add_symbol(std::nullopt, object_.getImageBase() + begin, "", SymbolKind::function,
                           end - begin);
  }

  void name_imports() {
    for (const llvm::object::ImportDirectoryEntryRef& library : object_.import_directories()) {
      std::uint32_t slot = 0;
      check(library.getImportAddressTableRVA(slot));
      for (const llvm::object::ImportedSymbolRef& symbol : library.imported_symbols()) {
        StringRef name;
        check(symbol.getSymbolName(name));
        sections_.name_slot(object_.getImageBase() + slot, name);
        slot += sizeof(std::uint64_t);
      }
    }
  }

  void name_holes() {
    for (const llvm::object::SectionRef& section : object_.sections()) {
      if (!sections_.has(section.getIndex())) continue;
      for (const llvm::object::RelocationRef& relocation : section.relocations()) {
        if (relocation.getSymbol() == object_.symbol_end()) continue;
        StringRef name = valid(relocation.getSymbol()->getName());
        name.consume_front("__imp_");
        sections_.name_hole(section.getIndex(), relocation.getOffset(), name);
      }
    }
  }

  const std::string& name_;
  std::shared_ptr<OpenObject<COFFObjectFile>> file_;
  const COFFObjectFile& object_;
  CodeSections sections_;
};

/// An object file has no magic number but that of its machine, which text may start with too.
bool looks_like_coff(std::string_view contents) {
  const llvm::file_magic magic = llvm::identify_magic(contents);
  constexpr std::size_t header_size = 20;
  return magic == llvm::file_magic::pecoff_executable ||
         (magic == llvm::file_magic::coff_object &&
          contents.substr(0, header_size).find(std::string_view("\0\0", 2)) !=
              std::string_view::npos);
}

}  // namespace

extern const ObjectFormat coff_format{
    "coff", looks_like_coff, [](std::string_view contents, const std::string& name) {
      const ThrowOnFatalError guard(name + ": damaged Windows file");
      return CoffReader(contents, name).read();
    }};

}  // namespace cyclecast::input
