// Static functions share symbols, and one source file can be compiled twice with different flags.
// So functions are matched in rounds, by less and less of where they come from.
//
//   old: init in a.c, init in b.c     The second round pairs the two of b.c, by their source file.
//   new: init in b.c, init in c.c     The third pairs those that are left, by the symbol alone.
#include "estimate/gate/matching.h"

#include <set>

namespace cyclecast::estimate {
namespace {

enum class Likeness : std::uint8_t { same_object, same_source_file, same_symbol };

using Origin = std::tuple<std::string_view, std::string_view, std::string_view>;

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Origin origin_of(const FunctionEstimate& function, Likeness likeness) {
  const std::string& source = function.module->source_files[function.code->place().file];
  const std::string_view file = last_part(source.empty() ? function.module->name : source);
  const std::string_view object =
      function.code->is_recorded() ? last_part(function.code->object) : function.module->output;
  return {function.code->symbol, likeness == Likeness::same_symbol ? "" : file,
          likeness == Likeness::same_object ? object : ""};
}

/// With counts, a copy that the linker would drop must not add to the total.
std::vector<const FunctionEstimate*> candidates_of(const Estimate& estimate) {
  std::vector<const FunctionEstimate*> functions;
  if (estimate.has_counts()) return distinct_functions(estimate);
  functions.reserve(estimate.functions.size());
  for (const FunctionEstimate& function : estimate.functions) functions.push_back(&function);
  return functions;
}

}  // namespace

std::vector<Counterparts> match_functions(const Estimate& before, const Estimate& after) {
  std::vector<const FunctionEstimate*> old = candidates_of(before);
  std::vector<Counterparts> pairs;
  for (const FunctionEstimate* function : candidates_of(after))
    pairs.push_back({nullptr, function});
  for (const Likeness likeness :
       {Likeness::same_object, Likeness::same_source_file, Likeness::same_symbol}) {
    std::multimap<Origin, const FunctionEstimate**> waiting;
    for (const FunctionEstimate*& function : old)
      if (function) waiting.emplace(origin_of(*function, likeness), &function);
    for (Counterparts& pair : pairs) {
      if (pair.before) continue;
      const Origin origin = origin_of(*pair.after, likeness);
      const auto first = waiting.lower_bound(origin);
      if (first == waiting.end() || first->first != origin) continue;
      pair.before = std::exchange(*first->second, nullptr);
      waiting.erase(first);
    }
  }
  for (const FunctionEstimate* function : old)
    if (function) pairs.push_back({function, nullptr});

  // One more or one fewer copy of an inline function is no change.
  std::set<Origin> matched;
  for (const Counterparts& pair : pairs)
    if (pair.before && pair.after)
      matched.insert(origin_of(*pair.after, Likeness::same_source_file));
  std::set<std::tuple<Origin, double, double>> seen;
  std::erase_if(pairs, [&](const Counterparts& pair) {
    if (pair.function().code->is_counted()) return false;
    const Origin origin = origin_of(pair.function(), Likeness::same_source_file);
    const auto cycles = [](const FunctionEstimate* function) {
      return function ? function->cycles() : -1;
    };
    return ((!pair.before || !pair.after) && matched.contains(origin)) ||
           !seen.emplace(origin, cycles(pair.before), cycles(pair.after)).second;
  });
  return pairs;
}

}  // namespace cyclecast::estimate
