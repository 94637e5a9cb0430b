#include "program/input/objects/elf_file.h"

#include <llvm/DebugInfo/DWARF/DWARFDebugFrame.h>
#include <llvm/Object/BuildID.h>

namespace cyclecast::input {
namespace {

void check_architecture(StringRef contents, const std::string& name) {
  namespace elf = llvm::ELF;
  if (!contents.starts_with(elf::ElfMagic)) fail("{}: not an ELF file", name);
  if (contents.size() < sizeof(elf::Elf32_Ehdr))
    fail("{}: damaged or cut-off ELF file: it ends inside its header", name);
  const auto order =
      contents[elf::EI_DATA] == elf::ELFDATA2MSB ? llvm::endianness::big : llvm::endianness::little;
  const std::uint16_t machine =
      llvm::support::endian::read16(contents.data() + offsetof(elf::Elf64_Ehdr, e_machine), order);
  if (machine != elf::EM_X86_64)
    fail("{}: this ELF file is for {}, not x86-64; compile it for x86-64", name,
         machine == elf::EM_386 ? "32-bit x86" : elf::convertEMachineToArchName(machine).str());
  if (contents[elf::EI_CLASS] != elf::ELFCLASS64 || order != llvm::endianness::little)
    fail("{}: damaged ELF file, or one for the x32 ABI; pass what objdump -d prints for it", name);
}

}  // namespace

ElfFile::ElfFile(StringRef contents, std::string name) : name_(std::move(name)) {
  check_architecture(contents, name_);
  object_ = std::make_unique<Object>(checked(Object::create({contents, name_})));
  lines_.emplace(*object_, name_);
  for (const SectionHeader& header : checked(elf().sections())) {
    if (header.sh_type == llvm::ELF::SHT_NOBITS) continue;
    const auto bytes = checked(elf().getSectionContents(header));
    // LLVM divides by the size of a relocation without looking at it first.
    if (header.sh_type == llvm::ELF::SHT_RELA) (void)checked(elf().relas(header));
    if (header.sh_type == llvm::ELF::SHT_REL) (void)checked(elf().rels(header));
    // LLVM would allocate whatever a compressed section says that it holds.
    constexpr std::size_t best_ratio = 2000;
    if ((header.sh_flags & llvm::ELF::SHF_COMPRESSED) != 0 &&
        bytes.size() >= sizeof(llvm::ELF::Elf64_Chdr) &&
        llvm::support::endian::read64le(&bytes[offsetof(llvm::ELF::Elf64_Chdr, ch_size)]) /
                best_ratio >
            bytes.size())
      fail("{}: damaged ELF file: a compressed section claims an impossible size", name_);
  }
}

std::string ElfFile::build_id() const {
  const llvm::object::BuildIDRef id = llvm::object::getBuildID(object_.get());
  return to_hex({id.data(), id.size()});
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> ElfFile::unwound_functions() const {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> functions;
  for (const SectionHeader& header : checked(elf().sections())) {
    if (checked(elf().getSectionName(header)) != ".eh_frame") continue;
    if (header.sh_type == llvm::ELF::SHT_NOBITS) continue;
    llvm::DWARFDebugFrame frames(llvm::Triple::x86_64, true, header.sh_addr);
    // The entries before a damaged one still count.
    consumeError(frames.parse({toStringRef(checked(elf().getSectionContents(header))), true, 8}));
    for (const llvm::dwarf::FrameEntry& entry : frames) {
      const auto* function = llvm::dyn_cast<llvm::dwarf::FDE>(&entry);
      if (!function || !function->getLinkedCIE() || function->getAddressRange() == 0) continue;
      // The entry of a signal's return path starts a byte early, as the unwinder requires.
      const bool early = function->getLinkedCIE()->getAugmentationString().contains('S');
      functions.emplace_back(function->getInitialLocation() + early,
                             function->getAddressRange() - early);
    }
  }
  return functions;
}

}  // namespace cyclecast::input
