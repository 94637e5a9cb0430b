#include "program/input/objects/described_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>

#include <filesystem>

namespace cyclecast::input {
namespace {

std::filesystem::path debug_folder() {
  const char* chosen = std::getenv("CYCLECAST_DEBUG_DIR");
  return chosen ? chosen : "/usr/lib/debug";
}

std::vector<StringRef> contents_of_sections(const ElfFile& file, StringRef name) {
  std::vector<StringRef> found;
  for (const ElfFile::SectionHeader& header : file.checked(file.elf().sections()))
    if (header.sh_type != llvm::ELF::SHT_NOBITS &&
        file.checked(file.elf().getSectionName(header)) == name)
      found.push_back(toStringRef(file.checked(file.elf().getSectionContents(header))));
  return found;
}

/// `versions` has an entry for each symbol of a dynamic table, or none.
void add_function_symbols(const ElfFile& file,
                          llvm::object::ELFObjectFileBase::elf_symbol_iterator_range table,
                          std::span<const llvm::object::VersionEntry> versions,
                          std::vector<FunctionSymbol>& symbols) {
  for (const auto& [index, symbol] : llvm::enumerate(table)) {
    const auto home = file.checked(symbol.getSection());
    if (symbol.getELFType() != llvm::ELF::STT_FUNC || home == file.object().section_end()) continue;
    // Outside the dynamic table a version is written as in f@V1, or f@@V2 for the default one.
    auto [name, version] = file.checked(symbol.getName()).split('@');
    bool is_default = version.consume_front("@");
    if (index < versions.size())
      std::tie(version, is_default) = std::tie(versions[index].Name, versions[index].IsVerDef);
    symbols.push_back({.name = name,
                       .version = version.str(),
                       .section = home->getIndex(),
                       .address = file.checked(symbol.getValue()),
                       .size = symbol.getSize(),
                       .binding = symbol.getBinding(),
                       .is_superseded = !version.empty() && !is_default});
  }
}

}  // namespace

DescribedFile::DescribedFile(StringRef contents, const std::string& path) : code_(contents, path) {
  if (has_debug_section(".debug_line") || open_by_build_id()) return;
  const std::vector<StringRef> links = sections_called(".gnu_debuglink");
  if (!links.empty()) open_debug_file(links.front());
}

bool DescribedFile::open_by_build_id() {
  const std::string id = code_.build_id();
  if (id.size() <= 2) return false;
  const std::filesystem::path path =
      debug_folder() / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug");
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) return false;
  if (debug_.emplace(debug_contents_.emplace(path).contents(), path).build_id() != id)
    debug_.reset();
  return debug_.has_value();
}

/// The link is a file's name, padding, and the checksum of that file. The search follows gdb's.
void DescribedFile::open_debug_file(StringRef link) {
  namespace fs = std::filesystem;
  if (link.size() <= sizeof(std::uint32_t)) return;
  const std::uint32_t checksum = llvm::support::endian::read32le(link.end() - sizeof checksum);
  const fs::path name = fs::path(link.split('\0').first.str()).filename();
  std::error_code missing;
  const fs::path folder = fs::canonical(code_.name(), missing).parent_path();
  for (const fs::path& path :
       {folder / name, folder / ".debug" / name, debug_folder() / folder.relative_path() / name}) {
    if (!fs::is_regular_file(path, missing) || fs::equivalent(path, code_.name(), missing))
      continue;
    const StringRef contents = debug_contents_.emplace(path).contents();
    if (llvm::crc32(llvm::arrayRefFromStringRef(contents)) == checksum) {
      debug_.emplace(contents, path);
      return;
    }
    warn("{} belongs to another build of {}, and is not used", path.string(), code_.name());
  }
}

std::vector<StringRef> DescribedFile::sections_called(StringRef name) const {
  return contents_of_sections(code_, name);
}

bool DescribedFile::has_debug_section(StringRef name) const {
  return !contents_of_sections(debug_ ? *debug_ : code_, name).empty();
}

std::vector<FunctionSymbol> DescribedFile::function_symbols() const {
  std::vector<FunctionSymbol> symbols;
  add_function_symbols(code_, code_.object().getDynamicSymbolIterators(),
                       code_.checked(code_.object().readDynsymVersions()), symbols);
  for (FunctionSymbol& symbol : symbols) symbol.is_dynamic = true;
  const ElfFile& full = debug_ ? *debug_ : code_;
  add_function_symbols(full, full.object().symbols(), {}, symbols);
  return symbols;
}

std::map<std::string, std::string> DescribedFile::wanted_versions() const {
  std::map<std::string, std::string> wanted;
  const auto versions = code_.checked(code_.object().readDynsymVersions());
  for (const auto& [symbol, version] :
       llvm::zip(code_.object().getDynamicSymbolIterators(), versions))
    if (!version.Name.empty() && code_.checked(symbol.getSection()) == code_.object().section_end())
      wanted.emplace(code_.checked(symbol.getName()), version.Name);
  return wanted;
}

}  // namespace cyclecast::input
