// Runs many passes, then walks back from the value that fell behind fastest, from each result to
// the one that it waited for. Away from its two ends, that walk goes round the slowest cycle.
#include "cost/explain/critical_chain.h"

#include "cost/explain/passes.h"

namespace cyclecast::cost {

std::vector<bool> critical_chain(const Analysis& analysis, const Parameters& core) {
  const bool cyclic = has_carried_chain(analysis);
  const std::size_t count = cyclic ? 48 : 1;

  std::vector<int> waited_for;
  Passes passes(analysis, core);
  Passes::Times halfway;
  Traced end;
  for (std::size_t pass = 0; pass < count; ++pass) {
    end = passes.run([&](std::size_t, Traced time) {
      waited_for.push_back(time.result);
      return Traced{time.time, static_cast<int>(waited_for.size() - 1)};
    });
    if (pass + 1 == count / 2) halfway = passes.ready();
  }
  if (cyclic) {
    const Carrier slowest = std::ranges::max(passes.carriers(), {}, [&](const Carrier& carrier) {
      return passes.ready()[carrier.written_as].time - halfway[carrier.written_as].time;
    });
    end = passes.ready()[slowest.written_as];
  }

  std::vector<bool> critical(analysis.renamed.steps.size());
  for (int result = end.result; result != no_result; result = waited_for[result]) {
    const std::size_t pass = result / critical.size();
    if (!cyclic || (pass >= count / 3 && pass < 2 * count / 3))
      critical[result % critical.size()] = true;
  }
  return critical;
}

}  // namespace cyclecast::cost
