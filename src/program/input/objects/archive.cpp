// A static library, in the dialect of any system: the code of all its members is one program.
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>

#include "program/input/objects/code_sections.h"
#include "program/input/objects/elf.h"
#include "program/input/objects/formats.h"

namespace cyclecast::input {
namespace {

bool looks_like_archive(std::string_view contents) {
  return llvm::identify_magic(contents) == llvm::file_magic::archive;
}

flow::CodeFile read_archive(std::string_view contents, const std::string& name) {
  using llvm::file_magic;
  // A thin archive finds its members by its own path, and keeps them in memory.
  const auto path = std::make_shared<const std::string>(name);
  const std::shared_ptr archive =
      checked(llvm::object::Archive::create({contents, *path}), name, "archive");
  // As in a shared library, some members may be for other CPUs.
  flow::CodeFile file{.name = name, .is_linked = true, .storage = {path, archive}};
  std::size_t bitcode = 0;
  llvm::Error error = llvm::Error::success();
  for (const llvm::object::Archive::Child& member : archive->children(error)) {
    const StringRef bytes = checked(member.getBuffer(), name, "archive");
    // LLVM checks a member's size only when it seeks the next one.
    if (!archive->isThin() && bytes.end() > contents.end())
      fail("{}: damaged or cut-off archive: its last member is incomplete", name);
    const file_magic magic = llvm::identify_magic(bytes);
    if (magic == file_magic::bitcode || magic == file_magic::coff_cl_gl_object ||
        is_gcc_bytecode(bytes)) {
      ++bitcode;
      continue;
    }
    // Other members hold no code: the descriptions of imports, and Rust's metadata.
    const ObjectFormat* format = recognise_object(bytes);
    if (!format || magic == file_magic::archive || magic == file_magic::macho_universal_binary)
      continue;
    file.append(
        format->read(bytes, name + '(' + checked(member.getName(), name, "archive").str() + ')'));
  }
  if (error) fail("{}: damaged or cut-off archive: {}", name, toString(std::move(error)));
  if (file.program.empty())
    fail("{}: this archive holds no machine code{}", name,
         bitcode > 0 ? "; compile it without -flto or /GL" : "");
  if (bitcode > 0)
    warn("{}: {} of its members were compiled with -flto or /GL, and are left out", name, bitcode);
  return file;
}

}  // namespace

extern const ObjectFormat archive_format{"archive", looks_like_archive, read_archive};

}  // namespace cyclecast::input
