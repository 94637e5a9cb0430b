#include "branch/repair/saved_counts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Support/Path.h>

#include <cmath>

#include "branch/block_counts.h"
#include "branch/repair/old_profile.h"

namespace cyclecast::repair {
namespace {

using namespace llvm;

/// Without its folder, so that the counts apply in another checkout.
StringRef file_of(const Function& function) {
  return sys::path::filename(function.getParent()->getSourceFileName());
}

std::vector<std::uint64_t> data_of(const SignedSite& site, double count) {
  if (isa<CallBase>(site.instruction)) {
    constexpr unsigned most_callees = 3;  // LLVM promotes no more than these to direct calls.
    std::vector<std::uint64_t> data = {0};
    std::uint64_t total = 0;
    for (const InstrProfValueData& callee :
         getValueProfDataFromInst(*site.instruction, IPVK_IndirectCallTarget, most_callees, total))
      data.insert(data.end(), {callee.Value, callee.Count});
    data.front() = total;
    return data.size() > 1 ? data : std::vector<std::uint64_t>();
  }
  const SmallVector<std::uint32_t> weights = branch::weights_without_hints(*site.instruction);
  branch::Shares shares(weights.begin(), weights.end());
  if (site.edges.empty() || !branch::normalize(shares)) return {weights.begin(), weights.end()};
  double share = 0;
  for (const unsigned edge : site.edges) share += shares[edge];
  return {static_cast<std::uint64_t>(std::llround(share * count))};
}

/// Empty unless the text holds only numbers.
std::vector<std::uint64_t> numbers_in(StringRef text) {
  std::vector<std::uint64_t> numbers;
  for (const StringRef word : split(text, ' '))
    if (word.getAsInteger(10, numbers.emplace_back())) return {};
  return numbers;
}

std::optional<SavedFunction> parse_function(StringRef text, double total_count_now) {
  const auto [head, sites] = text.split(';');
  const std::vector<std::uint64_t> calls_and_total = numbers_in(head);
  if (calls_and_total.size() != 2 || calls_and_total[1] == 0) return std::nullopt;
  const double scale = total_count_now / calls_and_total[1];
  SavedFunction function{.calls = scale * calls_and_total[0]};
  for (const StringRef entry : split(sites, ';')) {
    const std::vector<std::uint64_t> numbers = numbers_in(entry);
    constexpr std::size_t hashes = Signature().size();
    if (numbers.size() <= hashes) continue;
    SavedSite& site = function.sites.emplace_back();
    std::copy_n(numbers.begin(), hashes, site.signature.begin());
    site.count = scale * numbers[hashes];
    site.data.assign(numbers.begin() + hashes + 1, numbers.end());
  }
  return function;
}

}  // namespace

std::string saved_counts_of(Function& function) {
  const auto calls = function.getEntryCount();
  if (!calls || calls->getCount() == 0 ||
      (function.getName() + file_of(function)).str().find_first_of("\t\n") != std::string::npos)
    return "";
  std::string line;
  raw_string_ostream stream(line);
  stream << function.getName() << '\t' << file_of(function) << '\t' << calls->getCount() << ' '
         << summary_of(*function.getParent())->getTotalCount();
  const branch::BlockCounts counts(function);
  for (const SignedSite& site : signed_sites(function)) {
    const double per_call = counts.per_call(*site.instruction->getParent());
    const double count = per_call > 0 ? std::max(1.0, per_call * calls->getCount()) : 0;
    stream << ';';
    for (const unsigned hash : site.signature) stream << hash << ' ';
    stream << std::llround(count);
    for (const std::uint64_t number : data_of(site, count)) stream << ' ' << number;
  }
  stream << '\n';
  return line;
}

SavedCounts::SavedCounts(StringRef text) {
  for (const StringRef line : split(text, '\n')) {
    const auto [name, rest] = line.split('\t');
    lines_[name].push_back(rest);
  }
}

std::optional<SavedFunction> SavedCounts::find(const Function& function) const {
  SmallVector<StringRef, 1> lines = lines_.lookup(function.getName());
  const auto is_from_same_file = [&](StringRef line) {
    return line.split('\t').first == file_of(function);
  };
  if (lines.size() > 1) erase_if(lines, std::not_fn(is_from_same_file));
  if (lines.size() != 1) return std::nullopt;
  std::optional<SavedFunction> saved = parse_function(
      lines[0].split('\t').second, summary_of(*function.getParent())->getTotalCount());
  if (saved) saved->is_from_same_file = is_from_same_file(lines[0]);
  return saved;
}

}  // namespace cyclecast::repair
