#include "estimate/versions.h"

#include <numeric>
#include <ranges>
#include <set>

namespace cyclecast::estimate {
namespace {

/// For each block, the loop that it heads, or null.
using Headed = std::vector<const Loop*>;

bool are_versions(const Loop& one, const Loop& other) {
  return one.place.line != 0 && one.place.line == other.place.line &&
         one.place.file == other.place.file && one.depth == other.depth;
}

/// Each block's successors. An edge into the middle of a loop is taken to lead to its header, since
/// the trips count from there.
NodeLists targets_of(const Function& function) {
  std::vector<std::vector<const Loop*>> holders(function.blocks().size());
  for (const Loop& loop : function.loops)
    for (const BlockIndex block : loop.blocks) holders[block].push_back(&loop);
  NodeLists targets(holders.size());
  for (BlockIndex from = 0; from < targets.size(); ++from) {
    for (const auto& [next, probability] : function.blocks()[from].successors) {
      const auto entered = std::ranges::mismatch(holders[next], holders[from]).in1;
      targets[from].push_back(entered == holders[next].end() ? next : (*entered)->header);
    }
  }
  return targets;
}

/// The graph without the edges that repeat a loop.
NodeLists forward_edges(NodeLists targets, const Headed& headed) {
  for (BlockIndex from = 0; from < targets.size(); ++from)
    std::erase_if(targets[from],
                  [&](BlockIndex next) { return headed[next] && headed[next]->contains(from); });
  return targets;
}

/// Whether a narrower version lies a few blocks ahead, by a way that avoids the wide one.
bool leads_to_narrower(BlockIndex start, const Loop& wide, const NodeLists& forward,
                       const Headed& headed) {
  constexpr std::size_t most_blocks = 12;
  std::vector<BlockIndex> found = {start};
  for (std::size_t i = 0; i < std::min(found.size(), most_blocks); ++i) {
    if (const Loop* loop = headed[found[i]]) {
      if (are_versions(*loop, wide) && loop->place.copies < wide.place.copies) return true;
      continue;
    }
    for (const BlockIndex next : forward[found[i]])
      if (std::ranges::count(found, next) == 0) found.push_back(next);
  }
  return false;
}

/// Walks back from the loop, and turns each of its guards toward it. Says whether there was one.
bool turn_guards(const Loop& wide, Function& function, const NodeLists& predecessors,
                 const NodeLists& forward, const Headed& headed) {
  constexpr double bypassed = 0.001;
  bool turned = false;
  std::vector<BlockIndex> before = predecessors[wide.header];
  std::erase_if(before, [&](BlockIndex block) { return wide.contains(block); });
  for (BlockIndex toward = wide.header, steps = 0; before.size() == 1 && steps < 16; ++steps) {
    const BlockIndex guard = before.front();
    const auto& successors = function.blocks()[guard].successors;
    if (successors.size() > 2) break;
    if (successors.size() == 2) {
      const std::size_t other = successors[0].block == toward;
      // The test for no iterations at all is a copy of the loop's own.
      const std::vector<input::Place>& places = function.blocks()[guard].places;
      const bool skips_loop = !places.empty() && places.back().line == wide.place.line &&
                              (wide.place.line != 0 || !turned);
      if (!skips_loop && !leads_to_narrower(successors[other].block, wide, forward, headed)) break;
      function.flow.edges[guard][other] = bypassed;
      function.flow.edges[guard][1 - other] = 1 - bypassed;
      turned = true;
    }
    before = predecessors[toward = guard];
  }
  return turned;
}

/// The narrower version that runs just before this one, if the unroller put the leftovers first.
const Loop* prologue_of(const Loop& wide, const Function& function, const NodeLists& predecessors) {
  constexpr std::size_t most_blocks = 6;
  std::vector<BlockIndex> found = {wide.header};
  for (std::size_t i = 0; i < std::min(found.size(), most_blocks); ++i) {
    bool starts_outer_loop = false;
    for (const Loop& loop : function.loops) {
      if (are_versions(loop, wide) && loop.place.copies < wide.place.copies &&
          loop.contains(found[i]))
        return &loop;
      starts_outer_loop |= loop.header == found[i] && loop.depth < wide.depth;
    }
    if (starts_outer_loop) continue;
    for (const BlockIndex before : predecessors[found[i]])
      if (!wide.contains(before) && std::ranges::count(found, before) == 0) found.push_back(before);
  }
  return nullptr;
}

/// Finds the flow again from the proportions of each block's edges and the loops' trips.
void spread_flow(Function& function, const NodeLists& targets, const NodeLists& forward,
                 const Headed& headed) {
  std::vector<double> arriving(headed.size());
  arriving[0] = 1;
  const NodeLists order = strong_components(forward);
  for (const BlockIndex block : order | std::views::reverse | std::views::join) {
    const double count = arriving[block] * (headed[block] ? headed[block]->trips : 1);
    std::vector<double>& edges = function.flow.edges[block];
    const double total = std::reduce(edges.begin(), edges.end());
    function.flow.blocks[block] = count;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      edges[i] = count * (total > 0 ? edges[i] / total : 1.0 / edges.size());
      arriving[targets[block][i]] += edges[i];
    }
  }
}

}  // namespace

std::uint32_t next_wider_version(const Loop& loop, const Function& function) {
  std::uint32_t copies = 0;
  for (const Loop& other : function.loops)
    if (are_versions(loop, other) && other.place.copies > loop.place.copies &&
        (copies == 0 || other.place.copies < copies))
      copies = other.place.copies;
  return copies;
}

double mended_trips(const Loop& loop, const Function& function, const NodeLists& predecessors) {
  double trips = loop.trips;
  // LLVM 22 does not divide the weights of a loop that it unrolls with a prologue.
  if (loop.place.copies > 1 && !function.file->is_from_clang_19)
    if (const Loop* prologue = prologue_of(loop, function, predecessors))
      trips *= 1.0 * prologue->place.copies / loop.place.copies;
  // Nor does the vectorizer for its second, narrower loop.
  const double wider = 1.0 * next_wider_version(loop, function) / loop.place.copies;
  return std::max(1.0, wider > 0 && trips > wider ? wider / 2 : trips);
}

std::vector<BlockIndex> blocks_around_widest_versions(const Function& function) {
  const auto line_of = [](input::Place place) { return std::pair(place.file, place.line); };
  std::set<std::pair<std::uint32_t, std::uint32_t>> lines;
  std::vector<bool> is_inside(function.blocks().size());
  for (const Loop& loop : function.loops) {
    if (loop.place.copies == 1 || next_wider_version(loop, function) > 0) continue;
    lines.insert(line_of(loop.place));
    for (const BlockIndex block : loop.blocks) is_inside[block] = true;
  }
  std::vector<BlockIndex> around;
  for (BlockIndex block = 0; block < is_inside.size(); ++block) {
    const std::vector<input::Place>& places = function.blocks()[block].places;
    if (!is_inside[block] && !places.empty() && lines.contains(line_of(places.back())))
      around.push_back(block);
  }
  return around;
}

void prefer_widest_versions(Function& function, const NodeLists& predecessors) {
  Headed headed(function.blocks().size());
  for (const Loop& loop : function.loops) headed[loop.header] = &loop;
  const NodeLists targets = targets_of(function), forward = forward_edges(targets, headed);
  bool turned = false;
  for (const Loop& loop : function.loops)
    if (next_wider_version(loop, function) == 0 && has_one_exit_test(loop, function))
      turned |= turn_guards(loop, function, predecessors, forward, headed);
  if (turned) spread_flow(function, targets, forward, headed);
}

}  // namespace cyclecast::estimate
