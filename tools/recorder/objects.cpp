// SPDX-License-Identifier: GPL-2.0-or-later
// The starts of functions tell a tail call from a jump. They come from the symbols and from the
// index of the unwind tables, which outlasts stripping. Nothing here reads DWARF.
#include "objects.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/syscall.h>

namespace cyclecast::recorder {
namespace {

List<Object*> objects;

/// Visits the entries of a table in the file, as far as they can be read.
template <class Entry>
void for_each_entry(long file, std::uint64_t offset, std::uint64_t count, auto visit) {
  std::array<Entry, 128> entries;
  while (count > 0) {
    const std::uint64_t wanted = std::min<std::uint64_t>(count, entries.size());
    const long size = wanted * sizeof(Entry);
    if (system_call(SYS_pread64, file, entries.data(), size, offset) != size) return;
    std::for_each_n(entries.begin(), wanted, visit);
    offset += size;
    count -= wanted;
  }
}

void add_unwound_functions(long file, const Elf64_Phdr& index, auto add) {
  struct Head {
    std::uint32_t encodings, tables, count;
  };
  struct Row {
    std::int32_t start, description;
  };
  // Every linker writes version 1 with 32-bit numbers, and starts that are relative to the index.
  constexpr std::uint32_t usual_encodings = 0x3b031b01;
  for_each_entry<Head>(file, index.p_offset, 1, [&](const Head& head) {
    if (head.encodings != usual_encodings) return;
    for_each_entry<Row>(file, index.p_offset + sizeof head, head.count,
                        [&](const Row& row) { add(index.p_vaddr + row.start); });
  });
}

void read_function_starts(long file, const Elf64_Ehdr& elf, List<std::uint64_t>& starts) {
  if (VG_(memcmp)(elf.e_ident, ELFMAG, SELFMAG) != 0) return;
  List<Elf64_Phdr> segments;
  for_each_entry<Elf64_Phdr>(file, elf.e_phoff, elf.e_phnum,
                             [&](const Elf64_Phdr& segment) { segments.add(segment); });
  const auto add = [&](std::uint64_t address) {
    for (const Elf64_Phdr& segment : segments)
      if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
        starts.add(address - segment.p_vaddr + segment.p_offset);
  };
  for (const Elf64_Phdr& segment : segments)
    if (segment.p_type == PT_GNU_EH_FRAME) add_unwound_functions(file, segment, add);
  for_each_entry<Elf64_Shdr>(file, elf.e_shoff, elf.e_shnum, [&](const Elf64_Shdr& section) {
    if (section.sh_flags & SHF_EXECINSTR) add(section.sh_addr);
    if (section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) return;
    for_each_entry<Elf64_Sym>(
        file, section.sh_offset, section.sh_size / sizeof(Elf64_Sym), [&](const Elf64_Sym& symbol) {
          if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
            add(symbol.st_value);
        });
  });
  segments.release();
  std::sort(starts.begin(), starts.end());
}

Object* object_of(const NSegment& segment, const char* path) {
  for (Object* object : objects)
    if (object->device == segment.dev && object->inode == segment.ino &&
        VG_(strcmp)(object->path, path) == 0)
      return object;
  auto* const object = allocate<Object>();
  *object = {VG_(strdup)("recorder", path), segment.dev, segment.ino};
  objects.add(object);
  if (const long file = system_call(SYS_open, path, O_RDONLY); file >= 0) {
    for_each_entry<Elf64_Ehdr>(file, 0, 1, [&](const Elf64_Ehdr& elf) {
      read_function_starts(file, elf, object->function_starts);
    });
    system_call(SYS_close, file);
  }
  return object;
}

}  // namespace

Origin origin_of(Addr address) {
  const NSegment* const segment = VG_(am_find_nsegment)(address);
  const char* const path =
      segment && segment->kind == SkFileC ? VG_(am_get_filename)(segment) : nullptr;
  if (!path) return {nullptr, address, 0};
  Object* const object = object_of(*segment, path);
  const std::uint64_t offset = address - segment->start + segment->offset;
  const List<std::uint64_t>& starts = object->function_starts;
  const std::uint64_t* const next = std::upper_bound(starts.begin(), starts.end(), offset);
  return {object, offset, next == starts.begin() ? 0 : address - (offset - next[-1])};
}

log::Id id_of(Object* object) {
  if (!object) return 0;
  if (object->generation != log_generation) {
    object->generation = log_generation;
    object->id = append(log::Object{}, object->path, VG_(strlen)(object->path)).id;
  }
  return object->id;
}

}  // namespace cyclecast::recorder
