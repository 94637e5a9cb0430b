// A switch is described as one branch for each of its targets, which asks "this case, or the
// default?". A select is a branch whose sides go nowhere. These features add what that leaves out.
#include "branch/features.h"
#include "branch/features/groups.h"

namespace cyclecast::branch {

using namespace llvm;

std::vector<SwitchTarget> targets_of(const SwitchInst& choice) {
  std::vector<SwitchTarget> targets = {{.block = choice.getDefaultDest(), .is_default = true}};
  DenseMap<const BasicBlock*, std::size_t> places = {{choice.getDefaultDest(), 0}};
  std::vector<std::int64_t> values;
  for (const auto& entry : choice.cases()) {
    const auto [place, is_new] = places.try_emplace(entry.getCaseSuccessor(), targets.size());
    if (is_new) targets.push_back({.block = entry.getCaseSuccessor()});
    SwitchTarget& target = targets[place->second];
    if (target.cases++ == 0) target.first_case = entry.getCaseValue();
    values.push_back(as_integer(entry.getCaseValue()).value_or(0));
  }
  sort(values);
  for (auto [index, target] : enumerate(targets)) {
    target.index = index;
    target.target_count = targets.size();
    target.case_count = values.size();
    if (!target.first_case) continue;
    target.smaller_cases =
        lower_bound(values, as_integer(target.first_case).value_or(0)) - values.begin();
    target.span = static_cast<std::uint64_t>(values.back()) - values.front();
  }
  return targets;
}

void add_choice_features(const Branch& branch, Row& row) {
  const SwitchTarget target = branch.target ? *branch.target : SwitchTarget{};
  const auto* select = dyn_cast<SelectInst>(&branch.instruction);
  row.prefix = choice_prefix;
  row.add("kind", select ? 1 : branch.target ? 2 + target.is_default : 0);
  row.add_count("targets", target.target_count);
  row.add_count("cases", target.case_count);
  row.add_count("span", target.span);
  row.add_count("own_cases", target.cases);
  row.add_share("own_share", target.cases, target.case_count);
  row.add_count("index", target.index);
  row.add_share("position", target.index, target.target_count);
  row.add_count("smaller_cases", target.smaller_cases);
  row.add_share("rank", target.smaller_cases, target.case_count);
  row.add("true_value", value_class(select ? select->getTrueValue() : nullptr));
  row.add("false_value", value_class(select ? select->getFalseValue() : nullptr));
}

}  // namespace cyclecast::branch
