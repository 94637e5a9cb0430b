// Without counts, only a body whose whole cost is known can be judged: an innermost loop, or a
// function without loops, that calls nothing of unknown cost. Such a body has no cycle inside it,
// so its shortest and its longest path are facts that no probability can move.
//
//   old:  if (!p) return 0;  return *p * y;      shortest  4 cycles, longest  4
//   new:  if (!p) return 0;  return *p / y;      shortest  4 cycles, longest 11
//
// A body has become more expensive if its shortest path has, or if it has as many branches as
// before and its longest path has. An added check or fast path therefore passes. The rise must also
// hold at the predicted probabilities, which can only make the gate more lenient.
#include "estimate/gate/rises.h"

#include <fmt/core.h>

#include <numeric>

#include "estimate/calls.h"
#include "estimate/gate/loop_matching.h"
#include "program/flow/names.h"
#include "program/flow/paths.h"

namespace cyclecast::estimate {
namespace {

/// A smaller rise of a loop's machine code can come from how its instructions fall into groups.
constexpr double least_rise_of_iteration = 0.75;

/// The cycles of one iteration or call, without callees.
struct Body {
  double shortest;
  double longest;
  double expected;
  std::size_t branches = 0;
  std::set<std::string> callees;
  double callee_cycles = 0;
  bool calls_unknown = false;
};

/// With an edge from each return to the entry, a call is an iteration of one loop.
std::pair<flow::Graph, flow::Loop> as_loop(const flow::Function& function) {
  flow::Graph graph = function.graph;
  flow::Loop all{.blocks = std::vector<BlockIndex>(graph.size())};
  std::iota(all.blocks.begin(), all.blocks.end(), 0);
  for (const BlockIndex block : all.blocks)
    if (graph.edges(block).empty() && !function.is_dead_end(block)) graph.add_edge(block, 0);
  return {std::move(graph), std::move(all)};
}

class RiseFinder {
 public:
  RiseFinder(const Estimate& before, const Estimate& after, const Selection& selection,
             std::optional<double> min_cycles)
      : before_(before),
        after_(after),
        selection_(selection),
        shares_(chosen_shares(after, selection)),
        min_cycles_(min_cycles),
        coster_(after.model) {}

  void check_call(const Change& change) {
    if (!change.is_comparable() || shares_[after_.index_of(*change.after)] == 0) return;
    const FunctionEstimate &old = *change.before, &now = *change.after;
    if (!change.new_unknown_callees.empty())
      warn(fmt::format("{} has a new call with no known cost: {}", now.name,
                       first_few(change.new_unknown_callees)));
    if (!old.nest.loops.empty() || !now.nest.loops.empty()) return;
    add(compare(body_of(old, no_loop, before_), 1, body_of(now, no_loop, after_), 1),
        {&now, nullptr, "per call"}, least_rise_of_call);
  }

  void check_loop(const MatchedLoop& matched) {
    const LoopEstimate& now = matched.now;
    const FunctionEstimate& function = *now.function;
    const flow::LoopMetadata& metadata = now.code().metadata;
    const std::string home = flow::demangled(metadata.function);
    if (!(shares_[after_.index_of(function)] > 0 || selection_.names(home)) ||
        selection_.ignores(function.name) || selection_.ignores(home))
      return;
    if (matched.old.empty() && !now.trips().is_exact)
      warn(fmt::format("the loop at {} in {} is new, and its trip count is not known",
                       now.code().name, home.empty() ? function.name : home));
    if (matched.old.empty() || !now.code().is_innermost) return;

    const std::optional<Body> body = body_of(function, now.index, after_);
    const auto old_body = [&](const LoopEstimate& old) {
      return old.code().is_innermost ? body_of(*old.function, old.index, before_) : std::nullopt;
    };
    if (const LoopEstimate& old = matched.old.front();
        matched.is_same_copy && old.trips().is_exact && now.trips().is_exact)
      return add(compare(old_body(old), old.trips().count, body, now.trips().count),
                 {&function, &now.code(), "in all its trips"},
                 std::max(least_rise_of_call, least_rise_of_iteration *
                                                  std::min(old.trips().count, now.trips().count)));

    // Where it is not clear which copy it was, the loop must be more expensive than each.
    std::optional<Growth> least;
    std::uint32_t copies = metadata.copies;
    for (const LoopEstimate& old : matched.old) {
      const flow::LoopMetadata& was = old.code().metadata;
      // A loop that was unrolled by hand takes longer steps.
      const double longer = std::max(metadata.step / was.step, 1.0);
      const Growth growth =
          compare(old_body(old), 1.0 / was.copies, body, 1 / (metadata.copies * longer));
      if (!least || growth.percent < least->percent) least = growth;
      copies = std::max(copies, was.copies);
    }
    add(*least, {&function, &now.code(), "per iteration"}, least_rise_of_iteration / copies);
  }

  Findings findings() && {
    std::ranges::stable_sort(findings_.rises, std::greater(), &Rise::percent);
    return std::move(findings_);
  }

 private:
  struct Growth {
    double old_cycles = 0;
    double new_cycles = 0;
    double percent = 0;
  };

  /// Returns nothing if the body never ends, or never runs.
  std::optional<Body> body_of(const FunctionEstimate& function, LoopIndex index,
                              const Estimate& estimate) {
    const flow::Function& code = *function.code;
    const bool repeats = index != no_loop;
    const auto whole = repeats ? std::pair<flow::Graph, flow::Loop>() : as_loop(code);
    const flow::Graph& graph = repeats ? code.graph : whole.first;
    const flow::Loop& loop = repeats ? function.nest.loops[index] : whole.second;
    // A path's length is that of its instructions, with the sign that is wanted.
    const auto extreme_path = [&](double sign) {
      const Path path{flow::best_path(graph, loop,
                                      [&](const flow::Edge& edge, double onward) {
                                        return onward +
                                               sign * code.blocks[edge.target].instructions.size();
                                      }),
                      repeats};
      const auto prediction = coster_.cost(path, code, Layout::ignored);
      return prediction ? prediction->cycles : 0;
    };
    const double passes = function.frequencies.blocks[loop.header];
    Body body{extreme_path(-1), extreme_path(1)};
    if (body.shortest == 0 || passes == 0) return std::nullopt;
    body.expected = (repeats ? function.own.loops[index].own : function.own.sum).total() / passes;
    for (const BlockIndex block : loop.blocks) body.branches += graph.edges(block).size() > 1;
    for (const Call& call : function.calls) {
      if (!loop.contains(call.block)) continue;
      body.calls_unknown |= !unknown_callee(call, function, estimate.functions).empty();
      if (!call.callee) continue;
      const FunctionEstimate& callee = estimate.functions[*call.callee];
      body.callees.insert(callee.name);
      body.callee_cycles += function.count_of(call) / passes * callee.cycles();
    }
    return body;
  }

  /// The scales turn the cycles of each body into those of the same work.
  static Growth compare(const std::optional<Body>& old, double old_scale,
                        const std::optional<Body>& now, double new_scale) {
    // Where a call has gone, the new code may do its work.
    if (!old || !now || old->calls_unknown || !std::ranges::includes(now->callees, old->callees))
      return {};
    const auto growth_of = [&](double Body::* measure) {
      const double was = *old.*measure * old_scale, is = *now.*measure * new_scale;
      const double base = std::max(was, old->expected * old_scale) + old->callee_cycles * old_scale;
      return Growth{was, is, 100 * (is - was) / base};
    };
    Growth known = growth_of(&Body::shortest);
    if (old->branches == now->branches)
      known = std::ranges::max(known, growth_of(&Body::longest), {}, &Growth::percent);
    return std::ranges::min(known, growth_of(&Body::expected), {}, &Growth::percent);
  }

  void add(const Growth& growth, Rise rise, double least_cycles) {
    constexpr double least_shown_percent = 0.05;
    if (growth.percent < least_shown_percent ||
        growth.new_cycles - growth.old_cycles < min_cycles_.value_or(least_cycles))
      return;
    findings_.rises.push_back({rise.function, rise.loop, rise.unit, growth.old_cycles,
                               growth.new_cycles, growth.percent});
  }

  void warn(const std::string& message) {
    if (warned_.insert(message).second) findings_.warnings.push_back(message);
  }

  const Estimate& before_;
  const Estimate& after_;
  const Selection& selection_;
  std::vector<double> shares_;
  std::optional<double> min_cycles_;
  PathCoster coster_;
  Findings findings_;
  std::set<std::string> warned_;
};

}  // namespace

std::string rise_summary(const Rise& rise) {
  return fmt::format("{}{} rose by {:.1f}%, from {:.2f} to {:.2f} known cycles {}",
                     rise.loop ? fmt::format("the loop at {} in ", rise.loop->name) : "",
                     rise.function->name, rise.percent, rise.old_cycles, rise.new_cycles,
                     rise.unit);
}

Findings find_rises(const Estimate& before, const Estimate& after, std::span<const Change> changes,
                    const Selection& selection, std::optional<double> min_cycles) {
  RiseFinder finder(before, after, selection, min_cycles);
  for (const Change& change : changes) finder.check_call(change);
  for (const MatchedLoop& loop :
       match_loops(std::vector<Counterparts>(changes.begin(), changes.end())))
    finder.check_loop(loop);
  return std::move(finder).findings();
}

}  // namespace cyclecast::estimate
