#include "program/flow/selection.h"

#include <algorithm>
#include <utility>

#include "program/flow/instruction.h"
#include "program/flow/markers.h"
#include "program/flow/symbol_search.h"
#include "support/error.h"

namespace cyclecast::flow {
namespace {

std::vector<Extent> functions_named(const CodeFile& file, const std::vector<Extent>& all,
                                    const std::string& name) {
  std::vector<Extent> named;
  for (const auto& [section, symbol] : find_symbols(file.program, name, file.name)) {
    const Extent* function = function_at(all, *section, symbol->offset);
    if (!function || (!named.empty() && function->bytes().data() == named.back().bytes().data()))
      continue;
    named.push_back(*function);
    // A function with several names is called by the one that was asked for.
    if (symbol->offset == function->begin) named.back().symbol = symbol;
  }
  return named;
}

/// Each section of an object file starts at address 0, so there can be several.
std::vector<Extent> functions_around(const CodeFile& file, const std::vector<Extent>& all,
                                     std::uint64_t address) {
  std::vector<Extent> around;
  for (const Section& section : file.program)
    if (const auto offset = section.origin->offset_of(address))
      if (const Extent* function = function_at(all, section, *offset)) around.push_back(*function);
  if (around.empty())
    fail(
        "{}: no function holds the address {:#x}; addresses are those that the listing, or "
        "objdump -d, shows",
        file.name, address);
  return around;
}

/// The C library and the linker add these to every program.
bool is_start_up_code(const Extent& function) {
  constexpr std::string_view names[] = {"_start",
                                        "_init",
                                        "_fini",
                                        "deregister_tm_clones",
                                        "register_tm_clones",
                                        "__do_global_dtors_aux",
                                        "frame_dummy",
                                        "_dl_relocate_static_pie"};
  return function.symbol && std::ranges::count(names, function.symbol->name) > 0;
}

bool has_run(const Extent& function) {
  const auto& shares = function.section->samples;
  return shares.lower_bound(function.begin) != shares.lower_bound(function.end);
}

/// Overlapping regions repeat their instructions, so their total can grow as the code's square.
void check_marked_size(const Section& section) {
  constexpr std::size_t allowance = 1 << 20, most_overlap = 4;
  std::size_t total = 0;
  for (const MarkedRange& range : section.marked) {
    total += range.end - range.begin;
    if (total > allowance + most_overlap * section.bytes.size())
      throw Failure(section.origin->message(
          range.begin,
          "the marked regions overlap too much: together they may hold four times "
          "the code, and 1 MiB more"));
  }
}

/// Returns the marked ranges that `wanted` accepts, each with the function that it starts in.
std::vector<Region> marked_regions(
    const Program& program, const std::vector<Extent>& functions,
    const std::function<bool(const MarkedRange&, bool in_function)>& wanted) {
  std::vector<Region> regions;
  for (const Section& section : program) {
    check_marked_size(section);
    std::optional<std::pair<std::size_t, std::size_t>> previous;
    for (const MarkedRange& range : section.marked) {
      const Extent* owner = function_at(functions, section, range.begin);
      if (!wanted(range, owner != nullptr)) continue;
      // A region that is marked for several tools counts once.
      const std::pair extent(range.begin, range.end);
      if (std::exchange(previous, extent) == extent && range.name.empty()) continue;
      if (const std::string* damage = damage_in({&section, range.begin, range.end}))
        throw Failure(*damage);
      regions.push_back(marked_region(owner ? *owner : Extent{&section}, range));
    }
  }
  return regions;
}

bool is_loop(const Region& region) { return x86::mode_of(region.instructions) == Mode::loop; }

Region bare_region(const Section& section) {
  Region region{"block", Bytes(section.bytes.begin(), section.bytes.end())};
  for (std::size_t offset = 0; offset < section.bytes.size();) {
    const ByteView rest = section.bytes.subspan(offset);
    const auto instruction = decode(rest);
    if (!instruction) throw Failure(section.origin->message(offset, why_undecodable(rest)));
    if (region.instructions.size() == max_block_instructions)
      throw Failure(section.origin->message(offset, block_too_long()));
    region.instructions.push_back(instruction->operation);
    offset += instruction->length;
  }
  return region;
}

}  // namespace

Selected select(CodeFile& file, const Selection& selection) {
  const std::string& symbol = selection.symbol;
  const bool is_bare = !file.program.empty() && file.program.front().is_bare;
  if (is_bare && !symbol.empty())
    fail("{}: bare bytes have no symbols; leave out --symbol", file.name);
  const bool is_profiled = !file.profile_unit.empty();
  bool names_marker = false;
  for (Section& section : file.program) {
    if (is_profiled) break;
    find_byte_markers(section);
    names_marker |=
        !symbol.empty() && std::ranges::count(section.marked, symbol, &MarkedRange::name) > 0;
  }
  std::vector<Extent> functions = split_functions(file.program);
  if (!symbol.empty() && !names_marker) functions = functions_named(file, functions, symbol);
  if (selection.address) functions = functions_around(file, functions, *selection.address);
  if (is_profiled) {
    std::erase_if(functions, std::not_fn(has_run));
    return {.functions = std::move(functions)};
  }

  const bool takes_all = symbol.empty() && !selection.address;
  std::vector<Region> regions =
      marked_regions(file.program, functions, [&](const MarkedRange& range, bool in_function) {
        return names_marker ? range.name == symbol : takes_all || in_function;
      });
  if (regions.empty() && is_bare) regions.push_back(bare_region(file.program.front()));
  // A program without a `main` may be written in assembly, and do its work in `_start`.
  const auto is_main = [](const Extent& one) { return one.symbol && one.symbol->name == "main"; };
  if (takes_all && file.is_linked && std::ranges::any_of(functions, is_main))
    std::erase_if(functions, is_start_up_code);
  if (regions.empty()) return {.functions = std::move(functions)};
  if (selection.loops_only) std::erase_if(regions, std::not_fn(is_loop));
  return {.regions = std::move(regions)};
}

}  // namespace cyclecast::flow
