// Decodes a section of the type SHT_LLVM_BB_ADDR_MAP, as "LLVM Extensions" in LLVM's manual lays it
// out. LLVM's own decoder trusts the counts in it, and so runs out of memory on a damaged one.
#pragma once

#include "input/objects/block_map.h"
#include "input/objects/elf_file.h"

namespace cyclecast::input {

/// One function. Its blocks have no code, places or calls yet.
struct AddressMap {
  struct Extent {
    std::uint32_t section;  ///< Its index, or 0 in a linked file.
    std::uint64_t size;
    bool ends_in_tail_call;
  };

  std::vector<MappedBlock> blocks;  ///< There is at least one.
  std::vector<Extent> extents;      ///< There is one for each block.
  std::uint64_t entry_count = 0;
  bool is_saturated = false;  ///< Its frequencies span more than the compiler's integers can hold.
};

/// The file's functions whose maps have frequencies. Throws Failure if a map is damaged.
std::vector<AddressMap> read_address_maps(const ElfFile& file);

}  // namespace cyclecast::input
