// From the innermost loop outwards, a loop costs its trip count times one iteration. What is not
// known stays a name: "trips(a.c:7)" for a loop without an expression, and "puts()" for a callee.
//
//   for (i = 0; i < rows; i++) {          2 cycles, and the inner loop
//     for (j = 0; j < columns; j++) ...   4 cycles, so 4 × columns in all
//   }                                     With 9 outside: 9 + 2 × rows + 4 × rows × columns
#include "estimate/formula.h"

#include <fmt/format.h>

#include <ranges>

namespace cyclecast::estimate {
namespace {

/// The factor of each product of names. The empty product holds the constant.
using Polynomial = std::map<std::vector<std::string>, double>;

/// Nobody reads a longer formula.
constexpr std::size_t most_terms = 6;

/// A loop that is entered in a smaller share of the passes may be an alternative to another.
constexpr double nearly_always = 0.9;

/// One iteration of a loop, or one call of the function.
struct Level {
  Polynomial cycles;
  unsigned open_loops = 0;  ///< These are directly inside it, and have a name in their cost.
  double reaching = 0;      ///< In one call, this many passes reach such a loop.
  bool has_optional_loop = false;
  bool is_lost = false;

  /// Of loops that may be alternatives, the sum would count both.
  bool has_formula() const {
    return !is_lost && cycles.size() <= most_terms && !(has_optional_loop && open_loops > 1);
  }
};

bool is_constant(const Polynomial& sum) { return sum.empty() || sum.rbegin()->first.empty(); }

std::string text_of(const Polynomial& sum) {
  std::vector<std::pair<std::vector<std::string>, double>> terms(sum.begin(), sum.end());
  std::ranges::stable_sort(terms, {}, [](const auto& term) { return term.first.size(); });
  std::vector<std::string> parts;
  for (auto& [names, factor] : terms) {
    const std::string number =
        factor >= 10 ? fmt::format("{:.0f}", factor) : fmt::format("{:.2g}", factor);
    if (number != "1" || names.empty()) names.insert(names.begin(), number);
    if (factor > 0) parts.push_back(fmt::format("{}", fmt::join(names, " × ")));
  }
  return fmt::format("{}", fmt::join(parts, " + "));
}

/// Returns the cost of entering the loop once.
Polynomial whole_loop(const LoopEstimate& loop, const Polynomial& iteration) {
  const flow::LoopMetadata& metadata = loop.code().metadata;
  const bool is_named = !metadata.expression.empty();
  std::string name = is_named ? metadata.expression : fmt::format("trips({})", loop.code().name);
  if (name.find(" + ") != std::string::npos || name.find(" - ") != std::string::npos)
    name = "(" + name + ")";
  const bool is_fixed = loop.trips().source == TripSource::constant;
  Polynomial whole;
  for (const auto& [inner, factor] : iteration) {
    std::vector<std::string> names = inner;
    if (!is_fixed) names.insert(names.begin(), name);
    whole[names] = factor * (is_fixed ? loop.trips().count
                                      : 1 / (metadata.copies * (is_named ? metadata.step : 1)));
  }
  return whole;
}

class FormulaFinder {
 public:
  explicit FormulaFinder(const FunctionEstimate& function)
      : function_(function), levels_(function.nest.loops.size() + 1) {
    formulas_.loops.resize(function.nest.loops.size());
  }

  Formulas find(AllFunctions functions) && {
    const auto is_named = [](const Loop& loop) { return !loop.metadata.expression.empty(); };
    if (!function_.error.empty() || std::ranges::none_of(function_.nest.loops, is_named))
      return std::move(formulas_);
    for (const LoopEstimate& loop : function_.loops())
      if (double& reaching = level(loop.code().parent).reaching;
          loop.code().wider_copies == 0 && loop.trips().source != TripSource::constant)
        reaching = std::max(reaching, loop.entries());
    for (BlockIndex block = 0; block < function_.own.blocks.size(); ++block)
      add(function_.nest.innermost[block], {}, function_.own.blocks[block].total(),
          function_.frequencies.blocks[block]);
    for (const Call& call : function_.calls) {
      const std::string unknown = unknown_callee(call, function_, functions);
      const LoopIndex around = function_.nest.innermost[call.block];
      const double count = function_.count_of(call);
      if (!unknown.empty())
        add(around, {unknown.substr(0, unknown.find('(')) + "()"}, count, count);
      else if (call.callee)
        add(around, {}, count * functions[*call.callee].cycles(), count);
    }
    for (LoopIndex index = function_.nest.loops.size(); index-- > 0;) close(index);
    if (level(no_loop).has_formula() && !is_constant(level(no_loop).cycles))
      formulas_.function = (is_bound_ ? "at most " : "") + text_of(level(no_loop).cycles);
    return std::move(formulas_);
  }

 private:
  Level& level(LoopIndex index) { return index == no_loop ? levels_.back() : levels_[index]; }

  double passes(LoopIndex index) const {
    return index == no_loop ? 1 : LoopEstimate{&function_, index}.iterations();
  }

  /// Adds what something takes in one call, in which it runs `count` times. The formula is for the
  /// passes that reach the loops, so an early return does not lessen the rest.
  void add(LoopIndex index, const std::vector<std::string>& names, double cycles, double count) {
    const double reaching = level(index).reaching > 0 ? level(index).reaching : passes(index);
    if (count > 0 && reaching > 0)
      level(index).cycles[names] += cycles / std::max(count, std::min(reaching, passes(index)));
  }

  void close(LoopIndex index) {
    const LoopEstimate estimate{&function_, index};
    const Loop& loop = estimate.code();
    Level &own = level(index), &outer = level(loop.parent);
    const double entries = estimate.entries();
    // The leftovers of a wider version take a few cycles, however long the loop is.
    if (loop.wider_copies > 0) {
      if (is_constant(own.cycles)) add(loop.parent, {}, own.cycles[{}] * passes(index), entries);
      return;
    }
    // The last test is mispredicted once for each entry, and not for each iteration.
    if (loop.exits.size() == 1 && function_.nest.innermost[loop.exits[0]] == index) {
      const double missed = function_.own.blocks[loop.exits[0]].mispredictions;
      add(index, {}, -missed, passes(index));
      add(loop.parent, {}, missed, entries);
    }
    outer.is_lost |= !own.has_formula();
    if (!own.has_formula()) return;
    const Polynomial whole = whole_loop(estimate, own.cycles);
    if (is_constant(whole)) return add(loop.parent, {}, own.cycles[{}] * passes(index), entries);
    const bool is_bound =
        loop.metadata.is_bound &&
        (!loop.metadata.expression.empty() || estimate.trips().source == TripSource::constant);
    if (!loop.metadata.expression.empty())
      formulas_.loops[index] = (is_bound ? "at most " : "") + text_of(whole);
    is_bound_ |= is_bound;
    ++outer.open_loops;
    outer.has_optional_loop |= entries < nearly_always * passes(loop.parent);
    for (const auto& [names, factor] : whole) outer.cycles[names] += factor;
  }

  const FunctionEstimate& function_;
  Formulas formulas_;
  std::vector<Level> levels_;
  bool is_bound_ = false;
};

}  // namespace

Formulas find_formulas(const FunctionEstimate& function, AllFunctions functions) {
  return FormulaFinder(function).find(functions);
}

}  // namespace cyclecast::estimate
