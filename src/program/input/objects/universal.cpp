// A universal file of macOS holds a whole file for each of several architectures.
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/MachOUniversal.h>

#include "program/input/objects/code_sections.h"
#include "program/input/objects/formats.h"

namespace cyclecast::input {
namespace {

bool looks_like_universal(std::string_view contents) {
  return llvm::identify_magic(contents) == llvm::file_magic::macho_universal_binary;
}

flow::CodeFile read_universal(std::string_view contents, const std::string& name) {
  const auto file =
      checked(llvm::object::MachOUniversalBinary::create({contents, name}), name, "universal file");
  std::string others;
  for (const auto& slice : file->objects()) {
    others += (others.empty() ? "" : " and ") + slice.getArchFlagName();
    if (slice.getCPUType() != llvm::MachO::CPU_TYPE_X86_64) continue;
    const StringRef part = StringRef(contents).substr(slice.getOffset(), slice.getSize());
    const ObjectFormat* format = recognise_object(part);
    if (!format || looks_like_universal(part))
      fail("{}: its part for x86-64 is neither a Mach-O file nor an archive", name);
    return format->read(part, name);
  }
  fail("{}: this universal file is for {}, not x86-64; compile it with -arch x86_64", name, others);
}

}  // namespace

extern const ObjectFormat universal_format{"universal", looks_like_universal, read_universal};

}  // namespace cyclecast::input
