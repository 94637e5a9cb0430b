#include "estimate/calls.h"

#include <fmt/format.h>

#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

/// Returns null unless the call adds its callee's cycles.
const FunctionEstimate* added_callee(const Call& call, AllFunctions functions) {
  if (!call.callee || call.is_recursive) return nullptr;
  const FunctionEstimate& callee = functions[*call.callee];
  return callee.error.empty() || callee.code->is_recorded() ? &callee : nullptr;
}

WithCallees one_level(const FunctionEstimate& function, AllFunctions functions) {
  WithCallees whole{.cycles = function.self_cycles(), .is_bounded = function.error.empty()};
  for (const LoopEstimate& loop : function.loops())
    whole.is_bounded &= loop.trips().is_exact || loop.code().wider_copies > 0;
  for (const Call& call : function.calls) {
    whole.is_bounded &= unknown_callee(call, function, functions).empty();
    if (const FunctionEstimate* callee = added_callee(call, functions))
      whole.cycles += function.count_of(call) * callee->whole.cycles_for_caller;
  }
  whole.cycles_for_caller = whole.cycles = std::min(whole.cycles, most_cycles);
  return whole;
}

}  // namespace

std::vector<WithCallees> add_callees(const flow::Component& component, AllFunctions functions) {
  std::vector<WithCallees> members;
  double cycles = 0;
  bool is_counted = true;
  for (const FunctionIndex member : component) {
    const FunctionEstimate& function = functions[member];
    cycles += function.code->calls * members.emplace_back(one_level(function, functions)).cycles;
    is_counted &= function.code->is_counted();
  }
  // With counts, a cycle of functions costs its callers all of its time, shared among their calls.
  if (const double calls = outside_calls(component, functions); is_counted && std::round(calls) > 0)
    for (WithCallees& member : members) member.cycles_for_caller = cycles / calls;
  return members;
}

double outside_calls(const flow::Component& component, AllFunctions functions) {
  double calls = 0;
  for (const FunctionIndex member : component) {
    const FunctionEstimate& function = functions[member];
    calls += function.code->calls;
    for (const Call& call : function.calls)
      if (call.is_recursive) calls -= function.code->calls * function.count_of(call);
  }
  return calls;
}

std::string unknown_callee(const Call& call, const FunctionEstimate& caller,
                           AllFunctions functions) {
  if (caller.code->is_dead_end(call.block) || caller.code->blocks[call.block].catches) return "";
  if (!call.callee)
    return call.code->symbol.empty() ? "a function pointer" : flow::demangled(call.code->symbol);
  const FunctionEstimate& callee = functions[*call.callee];
  return callee.whole.is_bounded && !call.is_recursive ? "" : callee.name;
}

std::vector<std::string> notes_on_calls(const FunctionEstimate& function, AllFunctions functions) {
  std::set<std::string> ambiguous, recursive, external;
  bool has_indirect = false;
  for (const Call& call : function.calls) {
    if (!call.note.empty()) ambiguous.insert(call.note);
    if (added_callee(call, functions)) continue;
    if (call.callee)
      (call.is_recursive ? recursive : external).insert(functions[*call.callee].name);
    else if (call.code->symbol.empty())
      has_indirect = true;
    else
      external.insert(flow::demangled(call.code->symbol));
  }
  std::vector<std::string> notes(ambiguous.begin(), ambiguous.end());
  if (!recursive.empty())
    notes.push_back(fmt::format("Recursion: one level is counted, without its calls of {}.",
                                first_few(recursive)));
  if (!external.empty())
    notes.push_back(fmt::format("External calls count as the call instruction alone: {}.",
                                first_few(external)));
  if (has_indirect) notes.emplace_back("An indirect call counts as the call instruction alone.");
  return notes;
}

std::string first_few(const std::set<std::string>& names) {
  constexpr std::size_t shown = 5;
  const std::size_t count = std::min(names.size(), shown);
  return fmt::format("{}{}", fmt::join(names.begin(), std::next(names.begin(), count), ", "),
                     count < names.size() ? fmt::format(" and {} more", names.size() - count) : "");
}

}  // namespace cyclecast::estimate
