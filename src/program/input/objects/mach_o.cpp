// macOS's object files, executables and libraries. Stripping leaves the exported names and a list
// of where functions start. Every name has an underscore before it, which is dropped here.
#include <llvm/Object/MachO.h>

#include <deque>

#include "program/input/llvm_errors.h"
#include "program/input/objects/code_sections.h"
#include "program/input/objects/formats.h"

namespace cyclecast::input {
namespace {

using llvm::object::MachOObjectFile;

struct OpenMachO : OpenObject<MachOObjectFile> {
  using OpenObject::OpenObject;
  std::deque<std::string> exported_names;  ///< The file holds them only in pieces.
};

StringRef without_underscore(StringRef name) { return name.substr(name.starts_with("_")); }

class MachOReader {
 public:
  MachOReader(std::string_view contents, const std::string& name)
      : name_(name),
        file_(std::make_shared<OpenMachO>(
            valid(llvm::object::ObjectFile::createMachOObjectFile({contents, name})), name)),
        object_(*file_->object),
        sections_(object_, name, file_->lines, file_) {}

  flow::CodeFile read() && {
    if (object_.getArch() != llvm::Triple::x86_64 || !object_.is64Bit())
      fail("{}: this Mach-O file is for {}, not x86-64; compile it with -arch x86_64", name_,
           object_.getArchTriple().getArchName().str());
    for (const llvm::object::SectionRef& section : object_.sections()) {
      const llvm::MachO::section_64 header = object_.getSection64(section.getRawDataRefImpl());
      if (section.isText() && !section.isVirtual() &&
          !valid(section.getName()).starts_with("__stub"))
        sections_.add(section.getIndex(), section.getAddress(), valid(section.getContents()));
      name_indirect_symbols(header);
    }
    add_symbols();
    const bool linked = !object_.isRelocatableObject();
    if (linked) add_exports_and_starts();
    add_jump_tables();
    sections_.sort_symbols();
    if (!linked) name_holes();
    return {name_, std::move(sections_).program(), linked};
  }

 private:
  template <class T>
  T valid(llvm::Expected<T> value) const {
    return checked(std::move(value), name_, "Mach-O file");
  }

  /// Several tables count from the file's header, which is where the segment of code starts.
  std::uint64_t base() const {
    for (const MachOObjectFile::LoadCommandInfo& command : object_.load_commands())
      if (command.C.cmd == llvm::MachO::LC_SEGMENT_64)
        if (const auto segment = object_.getSegment64LoadCommand(command);
            segment.fileoff == 0 && segment.filesize > 0)
          return segment.vmaddr;
    return 0;
  }

  void add_symbols() {
    for (const llvm::object::SymbolRef& symbol : object_.symbols()) {
      const llvm::MachO::nlist_64 entry = object_.getSymbol64TableEntry(symbol.getRawDataRefImpl());
      if ((entry.n_type & (llvm::MachO::N_STAB | llvm::MachO::N_TYPE)) != llvm::MachO::N_SECT)
        continue;
      // A compiler's own labels start with l or L, and a hand-written one may be anything.
      const StringRef name = valid(symbol.getName());
      if (name.starts_with("ltmp")) continue;
      const bool is_function =
          name.starts_with("_") || name.contains('[') || (entry.n_type & llvm::MachO::N_EXT) != 0;
      sections_.add_symbol(entry.n_sect - 1, entry.n_value, without_underscore(name),
                           is_function ? SymbolKind::function : SymbolKind::unsure);
    }
  }

  void add_exports_and_starts() {
    const std::uint64_t start = base();
    llvm::Error error = llvm::Error::success();
    for (const llvm::object::ExportEntry& entry : object_.exports(error))
      sections_.add_symbol(std::nullopt, start + entry.address(),
                           file_->exported_names.emplace_back(without_underscore(entry.name())),
                           SymbolKind::function);
    if (error) valid(llvm::Expected<int>(std::move(error)));
    for (const std::uint64_t offset : object_.getFunctionStarts())
      sections_.add_symbol(std::nullopt, start + offset, "", SymbolKind::function);
  }

  /// On macOS a function's jump tables follow it, in the section of code.
  void add_jump_tables() {
    const std::uint64_t start = base();
    for (auto table = object_.begin_dices(); table != object_.end_dices(); ++table)
      sections_.add_symbol(std::nullopt, start + object_.getDice(table->getRawDataRefImpl()).offset,
                           "", SymbolKind::data);
  }

  /// A section of stubs or of pointers has an entry in the table of indirect symbols for each.
  void name_indirect_symbols(const llvm::MachO::section_64& header) {
    const std::uint32_t type = header.flags & llvm::MachO::SECTION_TYPE;
    const bool has_stubs = type == llvm::MachO::S_SYMBOL_STUBS;
    const std::uint64_t step = has_stubs ? header.reserved2 : sizeof(std::uint64_t);
    if (step == 0 || (!has_stubs && type != llvm::MachO::S_NON_LAZY_SYMBOL_POINTERS)) return;
    const llvm::MachO::dysymtab_command table = object_.getDysymtabLoadCommand();
    for (std::uint64_t slot = 0;
         slot < header.size / step && header.reserved1 + slot < table.nindirectsyms; ++slot) {
      const std::uint32_t index =
          object_.getIndirectSymbolTableEntry(table, header.reserved1 + slot);
      if (index < object_.getSymtabLoadCommand().nsyms)
        sections_.name_slot(header.addr + slot * step,
                            without_underscore(valid(object_.getSymbolByIndex(index)->getName())));
    }
  }

  void name_holes() {
    const std::uint32_t symbols = object_.getSymtabLoadCommand().nsyms;
    for (const llvm::object::SectionRef& section : object_.sections()) {
      if (!sections_.has(section.getIndex())) continue;
      for (const llvm::object::RelocationRef& relocation : section.relocations()) {
        const auto entry = object_.getRelocation(relocation.getRawDataRefImpl());
        if (object_.getPlainRelocationExternal(entry) &&
            object_.getPlainRelocationSymbolNum(entry) < symbols)
          sections_.name_hole(section.getIndex(), relocation.getOffset(),
                              without_underscore(valid(relocation.getSymbol()->getName())));
      }
    }
  }

  const std::string& name_;
  std::shared_ptr<OpenMachO> file_;
  const MachOObjectFile& object_;
  CodeSections sections_;
};

}  // namespace

extern const ObjectFormat mach_o_format{
    "mach-o",
    [](std::string_view contents) {
      return contents.starts_with("\xcf\xfa\xed\xfe") || contents.starts_with("\xce\xfa\xed\xfe");
    },
    [](std::string_view contents, const std::string& name) {
      const ThrowOnFatalError guard(name + ": damaged Mach-O file");
      return MachOReader(contents, name).read();
    }};

}  // namespace cyclecast::input
