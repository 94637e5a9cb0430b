// The map gives each function's blocks. They are filled with code, lines and calls, the functions
// are named from the symbols, and the loop metadata is found by those names.
#include "program/input/objects/block_map.h"

#include <llvm/Support/Discriminator.h>

#include <ranges>
#include <set>

#include "program/input/objects/address_map.h"
#include "program/input/objects/elf.h"
#include "program/input/objects/metadata_section.h"
#include "support/call_counts.h"
#include "support/facts_format.h"

namespace cyclecast::input {
namespace {

class MapReader {
 public:
  MapReader(std::string_view contents, const std::string& name)
      : described_(contents, name),
        file_(described_.code()),
        metadata_(described_),
        headers_(file_.checked(file_.elf().sections())),
        program_(read_elf(contents, name)),
        module_{.name = name, .is_linked = is_linked(contents)} {
    for (const Section& section : program_) sections_[section.bytes.data()] = &section;
    module_.is_executable = file_.elf().getHeader().e_type == llvm::ELF::ET_EXEC ||
                            !described_.sections_called(".interp").empty();
  }

  flow::Module read() && {
    for (const AddressMap& map : read_address_maps(file_)) add_function(map);
    name_functions();
    link_calls();
    add_metadata();
    module_.wanted_versions = described_.wanted_versions();
    return std::move(module_);
  }

 private:
  /// In a linked file the section is 0, since addresses alone tell places apart.
  using Address = std::pair<std::size_t, std::uint64_t>;

  [[noreturn]] void damaged(std::string_view cause) const {
    fail("{}: damaged block address map: {}", file_.name(), cause);
  }

  Address key(std::size_t section, std::uint64_t address) const {
    return {module_.is_linked ? 0 : section, address};
  }

  std::size_t section_holding(std::uint64_t address) const {
    return std::ranges::find_if(headers_,
                                [&](const ElfFile::SectionHeader& header) {
                                  return (header.sh_flags & llvm::ELF::SHF_EXECINSTR) != 0 &&
                                         address - header.sh_addr < header.sh_size;
                                }) -
           headers_.begin();
  }

  void add_function(const AddressMap& map) {
    const AddressMap::Entry& first = map.blocks[0];
    // The linker has dropped this function.
    if (module_.is_linked && section_holding(first.address) == headers_.size()) return;
    if (!starts_.try_emplace(key(first.section, first.address), module_.functions.size()).second)
      return;
    tags_.push_back(0);
    flow::Function& function = module_.functions.emplace_back();
    function.symbol = fmt::format("{:#x}", first.address);
    function.entry_count = first.frequency;
    function.calls = is_real_count(map.entry_count) ? map.entry_count : 0;
    function.counts_add_up = !map.is_saturated;
    for (const AddressMap::Entry& entry : map.blocks) {
      if (entry.section != first.section)
        fail("{}: its functions are split over sections; pass the linked program", file_.name());
      flow::Block& block = function.blocks.emplace_back(read_block(entry));
      block.count = entry.frequency;
      block.catches = entry.catches;
    }
    connect_blocks(map, function);
  }

  /// The map has no edge for a conditional tail call. So the call gets a block of its own, without
  /// code, to which that branch is taken to go half of the time.
  static void connect_blocks(const AddressMap& map, flow::Function& function) {
    const auto may_leave = [&](std::size_t index) {
      const flow::Block& block = function.blocks[index];
      return map.blocks[index].successors.size() == 1 && !block.calls.empty() &&
             block.calls.back().instruction + 1 == block.instructions.size() &&
             block.instructions.back().control == flow::Control::branch;
    };
    const auto indices = std::views::iota(std::size_t{0}, map.blocks.size());
    function.graph = flow::Graph(indices.size() + std::ranges::count_if(indices, may_leave));
    for (const std::size_t from : indices) {
      const double going_on = map.blocks[from].frequency / (may_leave(from) ? 2 : 1);
      for (const auto& [to, probability] : map.blocks[from].successors)
        function.graph.add_edge(from, to, going_on * probability);
      if (!may_leave(from)) continue;
      function.graph.add_edge(from, function.blocks.size(), going_on);
      std::vector<flow::Call>& calls = function.blocks[from].calls;
      flow::Block leaving{
          .address = function.blocks.back().end(), .calls = {calls.back()}, .count = going_on};
      calls.pop_back();
      function.blocks.push_back(std::move(leaving));
      function.counts_add_up = false;
    }
  }

  flow::Block read_block(const AddressMap::Entry& entry) {
    if (entry.size == 0) return {entry.address};
    const std::size_t index = module_.is_linked ? section_holding(entry.address) : entry.section;
    const auto found =
        index < headers_.size()
            ? sections_.find(file_.checked(file_.elf().getSectionContents(headers_[index])).data())
            : sections_.end();
    if (found == sections_.end()) damaged("it describes a section that holds no code");
    const Section& section = *found->second;
    const std::uint64_t start = entry.address - headers_[index].sh_addr;
    if (start > section.bytes.size() || entry.size > section.bytes.size() - start)
      damaged("a block lies outside its section");
    if (code_bytes_ += entry.size; code_bytes_ > file_.elf().getBufSize())
      damaged("its blocks overlap");

    flow::Block block = flow::decode_block(entry.address, section.bytes.subspan(start, entry.size));
    for (std::uint32_t position = 0; position < block.instructions.size(); ++position) {
      flow::PlacedInstruction& instruction = block.instructions[position];
      instruction.place = place_of(index, instruction.address);
      if (instruction.control != flow::Control::call &&
          !(entry.ends_in_tail_call && instruction.end() == block.end()))
        continue;
      block.calls.push_back({.instruction = position,
                             .symbol = std::string(section.origin->destination(
                                 start + instruction.address - block.address)),
                             .callee = targets_.size(),
                             .count = entry.frequency});
      // A displacement of zero is a hole for the linker, and then the symbol says more.
      const bool is_hole = instruction.displacement == 0 && instruction.displacement_size != 1;
      const std::uint64_t target = instruction.end() + instruction.displacement;
      targets_.push_back(is_hole ? std::nullopt : std::optional(key(index, target)));
    }
    return block;
  }

  flow::Place place_of(std::size_t section, std::uint64_t address) {
    const SourceLine source = described_.source_line(section, address);
    flow::Place place;
    if ((source.discriminator & facts_format::tag_marker) != 0) {
      tags_.back() = source.discriminator >> facts_format::loop_bits;
      place.loop = source.discriminator & facts_format::most_loops;
    } else {
      // -fdebug-info-for-profiling puts the number of copies second in the discriminator.
      place.copies = std::max(
          1U, getUnsignedFromPrefixEncoding(getNextComponentInDiscriminator(source.discriminator)));
    }
    if (source.line == 0 || source.file.ends_with(facts_format::no_source)) return place;
    const auto [entry, is_new] =
        file_numbers_.try_emplace(source.file, module_.source_files.size());
    if (is_new) module_.source_files.push_back(source.file);
    place.file = entry->second;
    place.line = source.line;
    return place;
  }

  void name_functions() {
    for (const FunctionSymbol& symbol : described_.function_symbols()) {
      const auto found = starts_.find(key(symbol.section, symbol.address));
      if (found == starts_.end()) continue;
      flow::Function& function = module_.functions[found->second];
      const std::string name(symbol.name);
      if (metadata_.knows(name)) compiled_names_[found->second].insert(name);
      if (symbol.version.empty() || function.symbol.starts_with("0x")) function.symbol = name;
      if (symbol.binding == llvm::ELF::STB_LOCAL)
        local_[name] = found->second;
      else if (symbol.is_dynamic == module_.is_linked)
        function.exported.push_back(
            {name, symbol.version, symbol.is_superseded, symbol.binding == llvm::ELF::STB_WEAK});
    }
  }

  /// A call of a global symbol is left to the caller, since another file may define it too.
  void link_calls() {
    for (flow::Function& function : module_.functions) {
      for (flow::Block& block : function.blocks) {
        for (flow::Call& call : block.calls) {
          const std::optional<Address>& target = targets_[*std::exchange(call.callee, {})];
          if (target && starts_.contains(*target))
            call.callee = starts_[*target];
          else if (!module_.is_linked && local_.contains(call.symbol))
            call.callee = local_[call.symbol];
          else if (target && call.symbol.empty())
            call.symbol = fmt::format("{:#x}", target->second);
        }
      }
    }
  }

  void add_metadata() {
    // Before there was a section of metadata, the plugin left its name among the comments.
    const bool is_marked = llvm::any_of(described_.sections_called(".comment"),
                                        [](StringRef text) { return text.contains("cyclecast "); });
    const bool is_profiled_object =
        !module_.is_linked && !is_marked &&
        llvm::any_of(module_.functions, [](const flow::Function& one) { return one.calls > 0; });
    // A linker may fold identical functions into one, and each of them is still reported.
    for (const auto& [index, names] : compiled_names_) {
      module_.functions[index].symbol = *names.begin();
      for (const std::string& name : llvm::drop_begin(names)) {
        flow::Function folded = module_.functions[index];
        folded.symbol = name;
        folded.exported.clear();
        folded.calls = 0;
        module_.functions.push_back(std::move(folded));
        tags_.push_back(tags_[index]);
      }
    }
    for (const auto& [function, tag] : llvm::zip(module_.functions, tags_)) {
      if (const FunctionMetadata* metadata = metadata_.find(function.symbol, tag)) {
        function.count_source = metadata->frequencies;
        // Only the tags say which loop is which.
        if (tag != 0 || metadata->loops.empty()) function.loop_metadata = metadata->loops;
      } else if (function.calls > 0 || is_profiled_object) {
        function.count_source = flow::CountSource::profile;
      } else {
        function.count_source =
            is_marked ? flow::CountSource::plugin : flow::CountSource::heuristics;
      }
    }
  }

  DescribedFile described_;
  const ElfFile& file_;
  MetadataSection metadata_;
  llvm::ArrayRef<ElfFile::SectionHeader> headers_;
  Program program_;
  flow::Module module_;
  std::uint64_t code_bytes_ = 0;
  std::map<const std::uint8_t*, const Section*> sections_;
  std::map<Address, std::size_t> starts_;
  std::map<std::string, std::size_t> local_;
  std::map<std::size_t, std::set<std::string>> compiled_names_;  ///< It leaves out aliases.
  std::map<std::string, std::uint32_t> file_numbers_;
  std::vector<std::uint32_t> tags_;  ///< There is one for each function.
  /// Each is set if its call is direct. Until link_calls, a call's `callee` is an index into these.
  std::vector<std::optional<Address>> targets_;
};

}  // namespace

flow::Module read_block_map(std::string_view contents, const std::string& name) {
  return MapReader(contents, name).read();
}

}  // namespace cyclecast::input
