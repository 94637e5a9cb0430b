// A file is mapped at the start of a page. So a sample in a known function allows only a few
// shifts, and one if its offset in the function is given. The shift that fits the most samples
// wins.
#include "program/profile/load_address.h"

#include <algorithm>

#include "program/flow/names.h"

namespace cyclecast::profile {
namespace {

/// Demanglers differ in how they spell a template's arguments and a return type, so a name is cut
/// down to its last word before any of those.
std::string key_of(std::string_view name) {
  const std::string plain = flow::demangled(name);
  std::string_view key = flow::without_last_group(flow::without_parameters(plain), '<', '>');
  return std::string(key.substr(key.find_last_of(": ") + 1));
}

}  // namespace

LoadAddresses::LoadAddresses(const flow::CodeFile& file) {
  for (const flow::Section& section : file.program)
    for (const flow::Symbol& symbol : section.symbols)
      if (!symbol.name.empty())
        functions_.emplace(key_of(symbol.name),
                           Extent{*section.file_offset + symbol.offset, symbol.size});
}

std::optional<std::uint64_t> LoadAddresses::shift_of(const ProcessSamples& samples) const {
  constexpr std::uint64_t page = 4096, most_pages = 16;
  std::map<std::uint64_t, std::size_t> votes;
  std::size_t voters = 0;
  for (const auto& [address, sample] : samples) {
    const auto [first, last] = functions_.equal_range(key_of(sample.symbol));
    if (sample.symbol.empty() || first == last) continue;
    ++voters;
    std::vector<std::uint64_t> shifts;
    for (auto function = first; function != last; ++function) {
      const auto [start, size] = function->second;
      const std::uint64_t end = sample.symbol_offset
                                    ? *sample.symbol_offset + 1
                                    : std::min(size == 0 ? page : size, most_pages * page);
      const std::uint64_t offset = sample.symbol_offset.value_or((address - start) % page);
      for (std::uint64_t inside = offset; inside < end && inside - offset < most_pages * page;
           inside += page)
        if ((address - start - inside) % page == 0) shifts.push_back(address - start - inside);
    }
    std::ranges::sort(shifts);
    shifts.erase(std::ranges::unique(shifts).begin(), shifts.end());
    for (const std::uint64_t shift : shifts) ++votes[shift];
  }
  const auto best =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  // A few names may be those of aliases or stubs.
  if (best == votes.end() || 10 * best->second < 9 * voters) return std::nullopt;
  const auto is_tied = [&](const auto& vote) { return vote.second == best->second; };
  return std::ranges::count_if(votes, is_tied) == 1 ? std::optional(best->first) : std::nullopt;
}

}  // namespace cyclecast::profile
