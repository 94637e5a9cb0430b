#include "program/input/objects/address_map.h"

#include <llvm/Support/DataExtractor.h>

#include <map>

namespace cyclecast::input {
namespace {

class AddressMapDecoder {
 public:
  AddressMapDecoder(const ElfFile& file, const ElfFile::SectionHeader& header,
                    const ElfFile::SectionHeader* relocations)
      : file_(file), data_(file.checked(file.elf().getSectionContents(header)), true, 8) {
    if (!file.object().isRelocatableObject()) return;
    if (!relocations) damaged("it has no relocations");
    const auto* table = file.checked(file.elf().getSection(relocations->sh_link));
    for (const auto& relocation : file.checked(file.elf().relas(*relocations))) {
      const auto* symbol = file.checked(file.elf().getRelocationSymbol(relocation, table));
      // A partial link leaves no symbol for a function that it has dropped.
      if (symbol)
        relocated_[relocation.r_offset] = {section_of(*symbol, *table),
                                           symbol->st_value + relocation.r_addend};
    }
  }

  void decode(std::vector<AddressMap>& maps) {
    while (offset_ < data_.size()) {
      AddressMap map = function();
      const bool is_dropped =
          !map.blocks.empty() && map.blocks[0].section == 0 && file_.object().isRelocatableObject();
      if (has(frequencies) && has(probabilities) && !map.blocks.empty() && !is_dropped)
        maps.push_back(std::move(map));
    }
  }

 private:
  /// These are the bits of a function's features.
  enum Feature { entry_count, frequencies, probabilities, ranges, no_blocks, calls, hashes };

  [[noreturn]] void damaged(std::string_view cause) const {
    fail("{}: damaged block address map: {}", file_.name(), cause);
  }

  std::uint32_t section_of(const llvm::object::ELF64LE::Sym& symbol,
                           const ElfFile::SectionHeader& table) const {
    const ElfFile::Object& object = file_.object();
    const std::size_t index = &symbol - file_.checked(file_.elf().symbols(&table)).data();
    const auto home = file_.checked(object.toSymbolRef(&table, index).getSection());
    return home == object.section_end() ? 0 : home->getIndex();
  }

  bool has(Feature feature) const { return (features_ >> feature & 1) != 0; }

  std::uint64_t fixed(unsigned bytes) {
    if (!data_.isValidOffsetForDataOfSize(offset_, bytes)) damaged("it is cut off");
    return data_.getUnsigned(&offset_, bytes);
  }

  std::uint64_t number() {
    const std::uint64_t before = offset_, value = data_.getULEB128(&offset_);
    if (offset_ == before) damaged("it is cut off");
    return value;
  }

  AddressMap function() {
    constexpr unsigned oldest = 2, newest = 5;
    const unsigned version = fixed(1);
    if (version < oldest || version > newest)
      damaged(fmt::format("its version is {}, and not {} to {}", version, oldest, newest));
    features_ = fixed(version < 5 ? 1 : 2);
    if (features_ >> (hashes + 1) != 0 || has(no_blocks)) damaged("it has unknown features");
    AddressMap map;
    for (std::uint64_t left = has(ranges) ? number() : 1; left > 0; --left) read_range(map);
    if (has(entry_count)) map.entry_count = number();
    read_flow(map);
    return map;
  }

  void read_range(AddressMap& map) {
    const auto relocation = relocated_.find(offset_);
    std::pair<std::uint32_t, std::uint64_t> start{0, fixed(8)};
    if (relocation != relocated_.end()) start = relocation->second;
    auto [section, end] = start;
    for (std::uint64_t left = number(); left > 0; --left) {
      const std::uint64_t id = number(), address = end + number();
      std::uint64_t size = 0;
      for (std::uint64_t sites = has(calls) ? number() : 0; sites > 0; --sites) size += number();
      size += number();
      constexpr std::uint64_t tail_call = 2, landing_pad = 4;
      const std::uint64_t traits = number();
      if (has(hashes)) fixed(8);
      map.blocks.push_back(
          {id, section, address, size, (traits & tail_call) != 0, (traits & landing_pad) != 0});
      end = address + size;
    }
  }

  void read_flow(AddressMap& map) {
    std::map<std::uint64_t, std::uint32_t> index_of;
    for (const AddressMap::Entry& block : map.blocks)
      if (!index_of.emplace(block.id, index_of.size()).second) damaged("two blocks share a number");
    constexpr double certain = 1U << 31;
    for (AddressMap::Entry& block : map.blocks) {
      if (has(frequencies)) block.frequency = std::max<double>(number(), 1);
      for (std::uint64_t left = has(probabilities) ? number() : 0; left > 0; --left) {
        const auto next = index_of.find(number());
        if (next == index_of.end()) damaged("an edge leads to no block");
        block.successors.emplace_back(next->second, std::min(1.0, number() / certain));
      }
    }
    if (map.blocks.empty()) return;
    // The hottest block is scaled to about 2^54, so the entry is this small only in a deep nest.
    constexpr double least_precise = 1000, near_the_top = 1e15;
    map.is_saturated =
        map.blocks[0].frequency < least_precise &&
        std::ranges::max(map.blocks, {}, &AddressMap::Entry::frequency).frequency > near_the_top;
  }

  const ElfFile& file_;
  llvm::DataExtractor data_;
  std::uint64_t offset_ = 0;
  unsigned features_ = 0;
  /// The section and the address that belong at each offset of an object file's map.
  std::map<std::uint64_t, std::pair<std::uint32_t, std::uint64_t>> relocated_;
};

}  // namespace

std::vector<AddressMap> read_address_maps(const ElfFile& file) {
  const auto is_map = [](const ElfFile::SectionHeader& header) -> llvm::Expected<bool> {
    return header.sh_type == llvm::ELF::SHT_LLVM_BB_ADDR_MAP;
  };
  std::vector<AddressMap> maps;
  for (const auto& [header, relocations] :
       file.checked(file.elf().getSectionAndRelocations(is_map)))
    AddressMapDecoder(file, *header, relocations).decode(maps);
  return maps;
}

}  // namespace cyclecast::input
