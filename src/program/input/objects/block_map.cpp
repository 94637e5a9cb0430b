// The map gives each function's blocks. They are filled with code, lines and calls, the functions
// are named from the symbols, and the facts are found by those names.
#include "input/objects/block_map.h"

#include <llvm/Support/Discriminator.h>

#include <set>

#include "flow/instruction.h"
#include "input/objects/address_map.h"
#include "input/objects/elf.h"
#include "input/objects/facts.h"
#include "support/call_counts.h"
#include "support/facts_format.h"

namespace cyclecast::input {
namespace {

class MapReader {
 public:
  MapReader(std::string_view contents, const std::string& name)
      : described_(contents, name),
        file_(described_.code()),
        facts_(described_),
        headers_(file_.checked(file_.elf().sections())),
        program_(read_elf(contents, name)),
        mapped_{.name = name, .is_linked = is_linked(contents)} {
    for (const Section& section : program_) sections_[section.bytes.data()] = &section;
    mapped_.is_executable = file_.elf().getHeader().e_type == llvm::ELF::ET_EXEC ||
                            !described_.sections_called(".interp").empty();
  }

  MappedFile read() && {
    for (AddressMap& map : read_address_maps(file_)) add_function(map);
    name_functions();
    link_calls();
    add_facts();
    mapped_.wanted_versions = described_.wanted_versions();
    return std::move(mapped_);
  }

 private:
  /// In a linked file the section is 0, since addresses alone tell places apart.
  using Address = std::pair<std::size_t, std::uint64_t>;

  [[noreturn]] void damaged(std::string_view cause) const {
    fail("{}: damaged block address map: {}", file_.name(), cause);
  }

  Address key(std::size_t section, std::uint64_t address) const {
    return {mapped_.is_linked ? 0 : section, address};
  }

  std::size_t section_holding(std::uint64_t address) const {
    return std::ranges::find_if(headers_,
                                [&](const ElfFile::SectionHeader& header) {
                                  return (header.sh_flags & llvm::ELF::SHF_EXECINSTR) != 0 &&
                                         address - header.sh_addr < header.sh_size;
                                }) -
           headers_.begin();
  }

  void add_function(AddressMap& map) {
    const std::uint64_t start = map.blocks[0].address;
    // The linker has dropped this function.
    if (mapped_.is_linked && section_holding(start) == headers_.size()) return;
    if (!starts_.try_emplace(key(map.extents[0].section, start), mapped_.functions.size()).second)
      return;
    tags_.push_back(0);
    MappedFunction& function = mapped_.functions.emplace_back();
    function.symbol = fmt::format("{:#x}", start);
    function.is_saturated = map.is_saturated;
    function.calls = is_real_count(map.entry_count) ? map.entry_count : 0;
    function.blocks = std::move(map.blocks);
    for (const auto& [block, extent] : llvm::zip(function.blocks, map.extents)) {
      if (extent.section != map.extents[0].section)
        fail("{}: its functions are split over sections; pass the linked program", file_.name());
      read_code(mapped_.is_linked ? section_holding(block.address) : extent.section, extent, block);
    }
  }

  void read_code(std::size_t index, const AddressMap::Extent& extent, MappedBlock& block) {
    if (extent.size == 0) return;
    const auto found =
        index < headers_.size()
            ? sections_.find(file_.checked(file_.elf().getSectionContents(headers_[index])).data())
            : sections_.end();
    if (found == sections_.end()) damaged("it describes a section that holds no code");
    const Section& section = *found->second;
    const std::uint64_t start = block.address - headers_[index].sh_addr;
    if (start > section.bytes.size() || extent.size > section.bytes.size() - start)
      damaged("a block lies outside its section");
    if (code_bytes_ += extent.size; code_bytes_ > file_.elf().getBufSize())
      damaged("its blocks overlap");
    const ByteView code = section.bytes.subspan(start, extent.size);
    block.code.assign(code.begin(), code.end());

    for (std::size_t offset = 0; offset < code.size();) {
      const std::optional<flow::Instruction> instruction = flow::decode(code.subspan(offset));
      if (!instruction) return;  // The estimate says why.
      const std::uint64_t address = block.address + offset;
      const bool is_last = offset + instruction->length == code.size();
      if (instruction->control == flow::Control::call || (is_last && extent.ends_in_tail_call)) {
        block.calls.push_back({.symbol = std::string(section.origin->destination(start + offset)),
                               .instruction = static_cast<std::uint32_t>(block.places.size())});
        // A displacement of zero is a hole for the linker, and then the symbol says more.
        const bool is_hole = instruction->displacement == 0 && instruction->displacement_size != 1;
        const std::uint64_t target = address + instruction->length + instruction->displacement;
        targets_.push_back(is_hole ? std::nullopt : std::optional(key(index, target)));
      }
      block.places.push_back(place_of(index, address));
      offset += instruction->length;
    }
  }

  Place place_of(std::size_t section, std::uint64_t address) {
    const SourceLine source = described_.source_line(section, address);
    Place place;
    if (source.discriminator >> 31 != 0) {
      tags_.back() = source.discriminator >> facts_format::loop_bits;
      place.loop = source.discriminator & facts_format::most_loops;
    } else {
      // -fdebug-info-for-profiling puts the number of copies second in the discriminator.
      place.copies = std::max(
          1U, getUnsignedFromPrefixEncoding(getNextComponentInDiscriminator(source.discriminator)));
    }
    if (source.line == 0 || source.file.ends_with(facts_format::no_source)) return place;
    const auto [entry, is_new] =
        file_numbers_.try_emplace(source.file, mapped_.source_files.size());
    if (is_new) mapped_.source_files.push_back(source.file);
    place.file = entry->second;
    place.line = source.line;
    return place;
  }

  void name_functions() {
    for (const FunctionSymbol& symbol : described_.function_symbols()) {
      const auto found = starts_.find(key(symbol.section, symbol.address));
      if (found == starts_.end()) continue;
      MappedFunction& function = mapped_.functions[found->second];
      const std::string name(symbol.name);
      if (facts_.knows(name)) compiled_names_[found->second].insert(name);
      if (symbol.version.empty() || function.symbol.starts_with("0x")) function.symbol = name;
      if (symbol.binding == llvm::ELF::STB_LOCAL)
        local_[name] = found->second;
      else if (symbol.is_dynamic == mapped_.is_linked)
        function.exported.push_back(
            {name, symbol.version, symbol.is_superseded, symbol.binding == llvm::ELF::STB_WEAK});
    }
  }

  /// A call of a global symbol is left to the caller, since another file may define it too.
  void link_calls() {
    auto target = targets_.begin();
    for (MappedFunction& function : mapped_.functions) {
      for (MappedBlock& block : function.blocks) {
        for (MappedCall& call : block.calls) {
          if (*target && starts_.contains(**target))
            call.function = starts_[**target];
          else if (!mapped_.is_linked && local_.contains(call.symbol))
            call.function = local_[call.symbol];
          else if (*target && call.symbol.empty())
            call.symbol = fmt::format("{:#x}", (*target)->second);
          ++target;
        }
      }
    }
  }

  void add_facts() {
    // Before there was a section of facts, the plugin left its name among the comments.
    const bool is_marked = llvm::any_of(described_.sections_called(".comment"),
                                        [](StringRef text) { return text.contains("cyclecast "); });
    const bool is_profiled_object =
        !mapped_.is_linked && !is_marked &&
        llvm::any_of(mapped_.functions, [](const MappedFunction& one) { return one.calls > 0; });
    // A linker may fold identical functions into one, and each of them is still reported.
    for (const auto& [index, names] : compiled_names_) {
      mapped_.functions[index].symbol = *names.begin();
      for (const std::string& name : llvm::drop_begin(names)) {
        MappedFunction folded = mapped_.functions[index];
        folded.symbol = name;
        folded.exported.clear();
        folded.calls = 0;
        mapped_.functions.push_back(std::move(folded));
        tags_.push_back(tags_[index]);
      }
    }
    for (const auto& [function, tag] : llvm::zip(mapped_.functions, tags_)) {
      if (const FunctionFacts* facts = facts_.find(function.symbol, tag)) {
        function.frequencies = facts->frequencies;
        // Only the tags say which loop is which.
        function.has_facts = tag != 0 || facts->loops.empty();
        function.loops = facts->loops;
      } else if (function.calls > 0 || is_profiled_object) {
        function.frequencies = Frequencies::profile;
      } else if (is_marked) {
        function.frequencies = Frequencies::plugin;
      }
    }
  }

  DescribedFile described_;
  const ElfFile& file_;
  Facts facts_;
  llvm::ArrayRef<ElfFile::SectionHeader> headers_;
  Program program_;
  MappedFile mapped_;
  std::uint64_t code_bytes_ = 0;
  std::map<const std::uint8_t*, const Section*> sections_;
  std::map<Address, std::size_t> starts_;
  std::map<std::string, std::size_t> local_;
  std::map<std::size_t, std::set<std::string>> compiled_names_;  ///< It leaves out aliases.
  std::map<std::string, std::uint32_t> file_numbers_;
  std::vector<std::uint32_t> tags_;              ///< There is one for each function.
  std::vector<std::optional<Address>> targets_;  ///< There is one for each call, set if direct.
};

}  // namespace

MappedFile read_block_map(std::string_view contents, const std::string& name) {
  return MapReader(contents, name).read();
}

}  // namespace cyclecast::input
