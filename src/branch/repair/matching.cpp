// The old and the new sites are aligned as `diff` aligns lines: the pairs keep their order, and
// their total similarity is as high as possible. Order is what tells apart the many tests that look
// alike, such as `if (error)`. Code that has moved is then paired if its signature is unique.
#include "branch/repair/matching.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ProfileData/InstrProf.h>

#include <map>

#include "branch/block_counts.h"

namespace cyclecast::repair {
namespace {

using namespace llvm;

/// For each new site, the saved one or null.
using Pairs = std::vector<const SavedSite*>;

/// It is 0 unless the sites are of one kind, and three of their five other hashes agree.
int similarity(const Signature& a, const Signature& b) {
  if (a[0] != b[0]) return 0;
  int equal = 0;
  for (std::size_t i = 1; i < a.size(); ++i) equal += a[i] == b[i];
  return std::max(0, equal - 2);
}

Pairs align(const std::vector<SignedSite>& now, const std::vector<SavedSite>& old) {
  Pairs pairs(now.size());
  constexpr std::size_t most_cells = 64'000'000;  // A byte each, and a fraction of a second.
  if (now.size() * old.size() > most_cells) return pairs;
  enum class Step : std::uint8_t { skip_new, skip_old, pair };
  std::vector<Step> steps(now.size() * old.size());
  std::vector<int> above(old.size() + 1), row(old.size() + 1);
  for (std::size_t i = 0; i < now.size(); ++i, above.swap(row)) {
    for (std::size_t j = 0; j < old.size(); ++j) {
      const int gain = similarity(now[i].signature, old[j].signature);
      row[j + 1] = std::max({above[j + 1], row[j], above[j] + gain});
      steps[i * old.size() + j] = row[j + 1] == above[j + 1] ? Step::skip_new
                                  : row[j + 1] == row[j]     ? Step::skip_old
                                                             : Step::pair;
    }
  }
  for (std::size_t i = now.size(), j = old.size(); i > 0 && j > 0;) {
    const Step step = steps[(i - 1) * old.size() + j - 1];
    if (step != Step::skip_old) --i;
    if (step != Step::skip_new) --j;
    if (step == Step::pair) pairs[i] = &old[j];
  }
  return pairs;
}

void pair_moved_sites(const std::vector<SignedSite>& now, const std::vector<SavedSite>& old,
                      Pairs& pairs) {
  const DenseSet<const SavedSite*> taken(pairs.begin(), pairs.end());
  std::map<Signature, std::pair<std::vector<std::size_t>, Pairs>> unpaired;
  for (std::size_t i = 0; i < now.size(); ++i)
    if (!pairs[i]) unpaired[now[i].signature].first.push_back(i);
  for (const SavedSite& site : old)
    if (!taken.contains(&site)) unpaired[site.signature].second.push_back(&site);
  for (const auto& [places, saved] : make_second_range(unpaired))
    if (places.size() == 1 && saved.size() == 1) pairs[places[0]] = saved[0];
}

void restore_site(Instruction& site, const std::vector<std::uint64_t>& data) {
  if (!isa<CallBase>(site)) {
    if (branch::Shares shares(data.begin(), data.end());
        shares.size() == 2 && branch::normalize(shares))
      branch::write_shares(site, shares);
    return;
  }
  std::vector<InstrProfValueData> callees;
  for (std::size_t i = 2; i < data.size(); i += 2) callees.push_back({data[i - 1], data[i]});
  if (!callees.empty())
    annotateValueSite(*site.getModule(), site, callees, data[0], IPVK_IndirectCallTarget,
                      callees.size());
}

using Targets = std::vector<std::pair<const SignedSite*, const SavedSite*>>;

/// Returns how often the jump ran, if most of its targets are recognized. The other targets share
/// what is left of that count.
std::optional<double> restore_jump(Instruction& jump, const Targets& targets) {
  std::size_t unknown = 0;
  double count = 0, explained = 0;
  for (const SavedSite* saved : make_second_range(targets)) {
    unknown += !saved;
    if (saved) count = std::max(count, saved->count);
    if (saved && !saved->data.empty()) explained += saved->data[0];
  }
  if (2 * unknown > targets.size()) return std::nullopt;
  if (explained == 0) return count;
  // A new case must not be taken for dead code.
  constexpr double least_share_of_unknown = 0.001;
  const double rest = std::max(count - explained, least_share_of_unknown * explained);
  branch::Shares shares(jump.getNumSuccessors());
  for (const auto& [target, saved] : targets)
    for (const unsigned edge : target->edges)
      shares[edge] = (!saved                ? rest / unknown
                      : saved->data.empty() ? 0.0
                                            : saved->data[0]) /
                     target->edges.size();
  branch::normalize(shares);
  branch::write_shares(jump, shares);
  return count;
}

}  // namespace

std::optional<Restored> restore_counts(Function& function, const SavedFunction& saved) {
  const std::vector<SignedSite> sites = signed_sites(function);
  Pairs pairs = align(sites, saved.sites);
  pair_moved_sites(sites, saved.sites, pairs);
  Restored restored;
  restored.calls = saved.calls;
  restored.sites = sites.size();
  restored.recognized_sites = sites.size() - count(pairs, nullptr);
  if (!saved.is_from_same_file && 2 * restored.recognized_sites <= sites.size())
    return std::nullopt;

  MapVector<Instruction*, Targets> jumps;
  for (const auto [site, old] : zip(sites, pairs)) {
    if (!site.edges.empty()) {
      jumps[site.instruction].emplace_back(&site, old);
    } else if (old) {
      restore_site(*site.instruction, old->data);
      restored.counts[site.instruction->getParent()] = old->count;
    }
  }
  for (const auto& [jump, targets] : jumps)
    if (const std::optional<double> count = restore_jump(*jump, targets))
      restored.counts[jump->getParent()] = *count;
  return restored;
}

}  // namespace cyclecast::repair
