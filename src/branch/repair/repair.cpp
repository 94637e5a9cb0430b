#include "branch/repair/repair.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/ProfileData/InstrProf.h>

#include <cmath>

#include "branch/repair/callers.h"
#include "branch/repair/fit.h"
#include "branch/weights.h"

namespace cyclecast::repair {
namespace {

using namespace llvm;

class Repair {
 public:
  Repair(ArrayRef<Function*> stale, OldProfile& profile)
      : module_(*stale.front()->getParent()),
        stale_(stale.begin(), stale.end()),
        profile_(profile),
        thresholds_(module_),
        callers_(profile.is_front_end()) {}

  bool never_ran(Function& function) {
    const std::optional<OldRecord> record = profile_.record_of(function);
    return record && record->total_count == 0 && !may_have_been_inlined(function) &&
           callers_.calls_to(function).measured < 0.5;
  }

  /// Returns the call count, or nothing if it cannot be estimated.
  std::optional<double> fit(Function& function, const std::optional<Restored>& restored,
                            Evidence evidence) {
    const IncomingCalls incoming = callers_.calls_to(function);
    std::optional<OldRecord> record = profile_.record_of(function);
    const bool is_outgrown = record && incoming.total() > record->total_count &&
                             (record->total_count == 0 || may_have_been_inlined(function));
    if (is_outgrown) record.reset();
    if (record) evidence.peak = record->largest_count;
    if (restored && !is_outgrown) evidence.saved = restored->counts;
    evidence.limits = limits_of(function, evidence.saved);

    branch::BlockCounts counts(function);
    if (restored && !is_outgrown)
      evidence.calls = std::max(restored->calls, incoming.measured);
    else if (record)
      evidence.calls = calls_of_edited(function, *record, incoming, counts, evidence.limits);
    // Calls from other files are unknown, so a low count from this one must not make it cold.
    else if (incoming.is_complete || !thresholds_.isColdCount(incoming.total()))
      evidence.calls = incoming.total();
    else
      return std::nullopt;
    if (evidence.calls == 0) return 0;

    evidence.calls = std::max(1.0, evidence.calls);
    const double cold = thresholds_.getOrCompColdCountThreshold();
    evidence.least_loop_count =
        std::max(2 * (cold + 1), std::sqrt(cold * thresholds_.getOrCompHotCountThreshold()));
    evidence.most_loop_count = summary_of(module_)->getMaxCount();
    fit_weights(function, counts, evidence);
    return evidence.calls;
  }

  /// Leaves the function as LLVM leaves one that matches.
  void set_calls(Function& function, double calls) {
    function.setEntryCount(std::llround(calls));
    callers_.add_repaired(function);
    if (profile_.is_front_end()) return;
    if (calls == 0 && !function.hasFnAttribute(Attribute::Hot)) function.addFnAttr(Attribute::Cold);
    // LTO renames static functions, and then finds the targets of indirect calls by this name.
    createPGOFuncNameMetadata(function, getIRPGOFuncName(function));
  }

 private:
  /// IR instrumentation runs after small functions have been inlined, so their records miss those
  /// calls. If an edit made the function too large to inline, its callers are now stale too.
  bool may_have_been_inlined(Function& function) {
    constexpr std::size_t most_counters = 4;
    const std::optional<OldRecord> record = profile_.record_of(function);
    return !profile_.is_front_end() && stale_.contains(&function) && record &&
           record->counters <= most_counters && !function.hasFnAttribute(Attribute::NoInline) &&
           any_of(calls_from_others(function),
                  [&](const CallBase* call) { return stale_.contains(call->getFunction()); });
  }

  std::optional<double> most_calls_to(Function& callee) {
    // The calls that reach a library's own copy are not counted.
    if (callee.isIntrinsic() || callee.hasAvailableExternallyLinkage()) return std::nullopt;
    if (callee.hasExactDefinition() && callee.hasProfileData() && !stale_.contains(&callee))
      return callee.getEntryCount()->getCount();
    const std::optional<OldRecord> record = profile_.record_of(callee);
    if (!record || record->has_no_counts || may_have_been_inlined(callee)) return std::nullopt;
    return record->calls.value_or(record->total_count);
  }

  /// A block runs no more often than a function that it calls.
  CountOfBlock limits_of(Function& function, const CountOfBlock& saved) {
    CountOfBlock limits = saved;
    for (Instruction& instruction : instructions(function)) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (!call || !call->getCalledFunction()) continue;
      if (const std::optional<double> most = most_calls_to(*call->getCalledFunction())) {
        double& limit = limits.try_emplace(call->getParent(), *most).first->second;
        limit = std::min(limit, *most);
      }
    }
    return propagate_limits(function, limits);
  }

  static double calls_of_edited(const Function& function, const OldRecord& record,
                                const IncomingCalls& incoming, const branch::BlockCounts& counts,
                                const CountOfBlock& limits) {
    if (record.total_count == 0) return 0;
    if (record.calls) return std::max(1.0, *record.calls);
    // An estimate from the callers is rough, but a loop can make up the difference to the record.
    if (incoming.is_complete && incoming.total() > 0 &&
        (incoming.estimated == 0 || !counts.loops().empty()))
      return incoming.total();
    double hottest = 1;
    for (const BasicBlock& block : function) hottest = std::max(hottest, counts.per_call(block));
    double calls = record.largest_count / hottest;
    if (!counts.loops().empty()) calls = std::min(calls, limits.lookup(&function.front()));
    return std::max({1.0, calls, incoming.measured});
  }

  Module& module_;
  DenseSet<const Function*> stale_;
  OldProfile& profile_;
  ProfileSummaryInfo thresholds_;
  Callers callers_;
};

void remark(const Function& function, bool is_edited, const std::optional<Restored>& restored) {
  OptimizationRemark text("cyclecast", "Repaired", &function);
  text << (is_edited ? "edited" : "new") << " function " << function.getName() << ": ";
  if (const auto calls = function.getEntryCount(); !calls)
    text << "call count unknown";
  else if (calls->getCount() == 0)
    text << "never ran, so it stays cold";
  else
    text << "call count estimated at " << std::to_string(calls->getCount());
  if (restored && restored->sites > 0)
    text << ", " << std::to_string(restored->recognized_sites) << " of "
         << std::to_string(restored->sites) << " sites keep their measured counts";
  function.getContext().diagnose(text);
}

}  // namespace

void repair_functions(ArrayRef<Function*> stale, OldProfile& profile,
                      const branch::WeightSources& sources, StringRef saved_counts) {
  if (stale.empty()) return;
  Repair repair(stale, profile);
  const SavedCounts saved(saved_counts);
  struct Work {
    std::optional<Restored> restored;
    Evidence evidence;
  };
  MapVector<Function*, Work> pending;
  for (Function* function : stale) {
    if (repair.never_ran(*function)) {
      repair.set_calls(*function, 0);
      remark(*function, /*is_edited=*/true, std::nullopt);
      continue;
    }
    Work& work = pending[function];
    if (const std::optional<SavedFunction> old = saved.find(*function))
      work.restored = restore_counts(*function, *old);
    for (const BasicBlock& block : *function)
      if (block.getTerminator()->hasMetadata(LLVMContext::MD_prof))
        work.evidence.fixed.insert(&block);
  }
  if (pending.empty()) return;

  branch::write_weights(*stale.front()->getParent(), sources,
                        [&](Function& function) { return pending.contains(&function); });
  for (auto& [function, work] : pending) {
    if (const auto calls = repair.fit(*function, work.restored, std::move(work.evidence)))
      repair.set_calls(*function, *calls);
    remark(*function, profile.record_of(*function).has_value(), work.restored);
  }
}

}  // namespace cyclecast::repair
