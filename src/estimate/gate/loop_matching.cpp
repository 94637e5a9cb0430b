// An edit moves lines, so a loop is known by the function that it was written in and by its
// position among that function's loops. If their number has changed, loops are known by their
// traits: their column, trip count and step.
//
//   old: line 3 (n), line 7 (256)                The loops over n and over 256 are matched, and
//   new: line 3 (n), line 5 (m), line 9 (256)    the one over m is new.
#include "estimate/gate/loop_matching.h"

#include <ranges>

namespace cyclecast::estimate {
namespace {

/// This is a file's name, a line and a column. Without lines it is the number of the source loop.
using Position = std::tuple<std::string_view, std::uint32_t, std::uint32_t>;
using Copies = std::vector<LoopEstimate>;
using WrittenLoops = std::map<Position, Copies>;
/// The keys are the symbols of the functions that the loops were written in.
using SourceFunctions = std::map<std::string_view, WrittenLoops>;

void add_loops(const FunctionEstimate* function, SourceFunctions& written) {
  if (!function || !function->error.empty()) return;
  for (LoopIndex index = 0; index < function->nest.loops.size(); ++index) {
    const Loop& loop = function->nest.loops[index];
    const flow::LoopMetadata& metadata = loop.metadata;
    if (metadata.source == 0 || loop.wider_copies > 0) continue;
    const std::string_view file =
        std::string_view(metadata.file).substr(metadata.file.rfind('/') + 1);
    if (metadata.line != 0)
      written[metadata.function][{file, metadata.line, metadata.column}].push_back(
          {function, index});
    else
      written[function->code->symbol][{"", metadata.source, 0}].push_back({function, index});
  }
}

/// Returns the old copies of each new loop that can be told.
std::map<Position, const Copies*> align(const WrittenLoops& old, const WrittenLoops& now) {
  std::map<Position, const Copies*> aligned;
  if (old.size() == now.size()) {
    auto counterpart = old.begin();
    for (const Position& position : now | std::views::keys)
      aligned[position] = &counterpart++->second;
    return aligned;
  }
  using Traits = std::tuple<std::uint32_t, std::string_view, double, double, bool>;
  const auto traits_of = [](const Copies& copies) {
    const flow::LoopMetadata& metadata = copies.front().code().metadata;
    return Traits(metadata.column, metadata.expression, metadata.source_trips, metadata.step,
                  metadata.is_counted);
  };
  std::map<Traits, std::pair<std::vector<const Copies*>, std::vector<Position>>> alike;
  for (const Copies& copies : old | std::views::values)
    alike[traits_of(copies)].first.push_back(&copies);
  for (const auto& [position, copies] : now) alike[traits_of(copies)].second.push_back(position);
  for (const auto& [copies, positions] : alike | std::views::values)
    if (copies.size() == positions.size())
      for (std::size_t i = 0; i < copies.size(); ++i) aligned[positions[i]] = copies[i];
  return aligned;
}

using OldFunctions = std::map<const FunctionEstimate*, const FunctionEstimate*>;

void match_copies(const Copies& old, const Copies& now, const OldFunctions& old_functions,
                  std::vector<MatchedLoop>& matched) {
  // A template's loop can have thousands of copies, and a few show what it cost.
  constexpr std::size_t most_compared = 8;
  std::map<const FunctionEstimate*, Copies> old_by_host, new_by_host;
  for (const LoopEstimate& copy : old) old_by_host[copy.function].push_back(copy);
  for (const LoopEstimate& copy : now) new_by_host[copy.function].push_back(copy);
  for (const auto& [host, copies] : new_by_host) {
    const Copies& same_host = old_by_host[old_functions.at(host)];
    const Copies& pool = same_host.empty() ? old : same_host;
    for (std::size_t i = 0; i < copies.size(); ++i) {
      if (same_host.size() == copies.size())
        matched.push_back({copies[i], {same_host[i]}, true});
      else
        matched.push_back(
            {copies[i], Copies(pool.begin(), pool.begin() + std::min(pool.size(), most_compared))});
    }
  }
}

}  // namespace

std::vector<MatchedLoop> match_loops(std::span<const Counterparts> functions) {
  SourceFunctions old, now;
  OldFunctions old_functions;
  for (const Counterparts& pair : functions) {
    add_loops(pair.before, old);
    add_loops(pair.after, now);
    old_functions[pair.after] = pair.before;
  }
  std::vector<MatchedLoop> matched;
  const Copies none;
  for (const auto& [symbol, loops] : now) {
    const std::map<Position, const Copies*> aligned = align(old[symbol], loops);
    for (const auto& [position, copies] : loops)
      match_copies(aligned.contains(position) ? *aligned.at(position) : none, copies, old_functions,
                   matched);
  }
  return matched;
}

}  // namespace cyclecast::estimate
