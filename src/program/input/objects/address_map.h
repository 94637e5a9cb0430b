// Decodes a section of the type SHT_LLVM_BB_ADDR_MAP, as "LLVM Extensions" in LLVM's manual lays it
// out. LLVM's own decoder trusts the counts in it, and so runs out of memory on a damaged one.
#pragma once

#include "program/input/objects/elf_file.h"

namespace cyclecast::input {

/// One function.
struct AddressMap {
  struct Entry {
    std::uint64_t id;
    std::uint32_t section;  ///< Its index, or 0 in a linked file.
    std::uint64_t address;
    std::uint64_t size;
    bool ends_in_tail_call;
    bool catches;
    double frequency = 1;
    std::vector<std::pair<std::uint32_t, double>> successors;  ///< Each has its probability.
  };

  std::vector<Entry> blocks;  ///< There is at least one.
  std::uint64_t entry_count = 0;
  bool is_saturated = false;  ///< Its frequencies span more than the compiler's integers can hold.
};

/// The file's functions whose maps have frequencies. Throws Failure if a map is damaged.
std::vector<AddressMap> read_address_maps(const ElfFile& file);

}  // namespace cyclecast::input
