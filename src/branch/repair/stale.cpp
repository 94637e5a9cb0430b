#include "branch/repair/stale.h"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>

#include "branch/repair/callers.h"

namespace cyclecast::repair {
namespace {

using namespace llvm;

/// Clang's front end gives no counters to the functions that it writes itself, so they are missing
/// even from a fresh profile. The IR does not mark them; only their names can tell.
bool may_be_generated(const Function& function) {
  const std::string name = function.getName().str();
  const auto is_reserved = [](StringRef base) {
    return base.starts_with("__") || base.starts_with("_GLOBAL__");
  };
  if (StringRef(name).contains('.') && !StringRef(name).contains(".__uniq.")) return true;
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(name.c_str()) || !demangler.isFunction())
    return is_reserved(name) || name.starts_with("_Z");
  const std::unique_ptr<char, void (*)(void*)> buffer(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  const StringRef base = buffer.get();
  return demangler.isCtorOrDtor() || is_reserved(base) || base == "operator=" ||
         base == "operator==" || base.starts_with("operator ");
}

bool is_stale(const Function& function, OldProfile& profile) {
  if (function.isDeclaration() || function.hasProfileData()) return false;
  for (const auto exemption :
       {Attribute::OptimizeNone, Attribute::Naked, Attribute::NoProfile, Attribute::SkipProfile})
    if (function.hasFnAttribute(exemption)) return false;
  if (const std::optional<OldRecord> record = profile.record_of(function))
    return !record->has_no_counts;
  // Such a function is a copy of one in a library, which may not have been instrumented.
  if (function.hasAvailableExternallyLinkage()) return false;
  return !profile.is_front_end() || !may_be_generated(function);
}

/// A depth-first search from each function to its callers, without recursion.
std::vector<Function*> with_callers_first(const std::vector<Function*>& functions) {
  DenseSet<Function*> unvisited(functions.begin(), functions.end());
  std::vector<Function*> order;
  std::vector<std::pair<Function*, SmallVector<CallBase*>>> path;
  const auto visit = [&](Function* function) {
    if (unvisited.erase(function)) path.emplace_back(function, calls_from_others(*function));
  };
  for (Function* start : functions) {
    for (visit(start); !path.empty();) {
      if (auto& [function, calls] = path.back(); calls.empty()) {
        order.push_back(function);
        path.pop_back();
      } else {
        visit(calls.pop_back_val()->getFunction());
      }
    }
  }
  return order;
}

/// In a sparse profile, a missing function usually just never ran. It is new only if it is called
/// by code that ran, or by another stale function.
std::vector<Function*> without_omitted(const std::vector<Function*>& order, OldProfile& profile) {
  Callers callers(profile.is_front_end());
  DenseSet<const Function*> kept;
  std::vector<Function*> stale;
  const auto is_from_kept = [&](const CallBase* call) {
    return kept.contains(call->getFunction());
  };
  for (Function* function : order) {
    if (profile.record_of(*function) || callers.calls_to(*function).measured >= 0.5 ||
        any_of(calls_from_others(*function), is_from_kept)) {
      kept.insert(function);
      stale.push_back(function);
    }
  }
  return stale;
}

}  // namespace

std::vector<Function*> find_stale_functions(Module& module, OldProfile& profile) {
  std::vector<Function*> stale;
  for (Function& function : module)
    if (is_stale(function, profile)) stale.push_back(&function);
  stale = with_callers_first(stale);
  return profile.is_sparse() ? without_omitted(stale, profile) : stale;
}

}  // namespace cyclecast::repair
