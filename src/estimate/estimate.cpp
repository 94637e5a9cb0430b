// Each function passes the stages once, and each stage returns its result:
//
//   loops ─▶ trip counts ─▶ frequencies ─▶ paths × the model ─▶ + events × prices ─▶ its own cycles
//
// Callees' cycles are then added from the bottom of the call graph up, and formulas come last.
#include "estimate/estimate.h"

#include <fmt/format.h>

#include "estimate/formula.h"
#include "estimate/mispredictions.h"
#include "estimate/run.h"
#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

/// Returns what each block takes in one call beyond the core's cycles.
std::vector<Cycles> find_losses(const FunctionEstimate& function, const Prices& prices) {
  const flow::Function& code = *function.code;
  std::vector<Cycles> losses(code.blocks.size());
  if (function.events) {
    for (const auto& [block, events] : function.events->blocks)
      losses[block].add(
          prices.of(events, function.events->exposure_of(function.nest.innermost[block])),
          1 / code.calls);
    return losses;
  }
  const std::vector<double> missed =
      find_mispredictions(code, function.nest, function.trips, function.frequencies);
  for (BlockIndex block = 0; block < losses.size(); ++block)
    losses[block].mispredictions = missed[block] * prices.misprediction();
  return losses;
}

FunctionEstimate estimate_alone(const flow::Function& code, const flow::Module& module,
                                std::vector<Call> calls, BlockEvents* events,
                                std::span<const TripCount> given, Layout layout,
                                PathCoster& coster) {
  FunctionEstimate function{&module, &code, flow::demangled(code.symbol), std::move(calls)};
  const LoopNest& nest = function.nest = find_loops(code, module);
  function.trips = find_trips(nest, code, module, given);
  function.frequencies = find_frequencies(code, nest, function.trips);
  // Only the linker settles where the cache lines begin. A run's total leaves them out, so that an
  // edit does not change the cost of all the code that it merely moves.
  if (!module.is_linked || code.is_counted()) layout = std::min(layout, Layout::jumps);
  const Result<CoreCycles, std::string> core =
      find_core_cycles(code, nest, function.frequencies, layout, coster);
  const Prices prices(coster.core());
  if (events)
    function.events = gather_events(std::move(*events), code, nest,
                                    core ? core->blocks : std::span<const double>(), prices);
  if (core) {
    function.own = sum_cycles(code, nest, *core, find_losses(function, prices), layout, coster);
    return function;
  }
  function.error = core.error();
  if (events)
    for (const Cycles& losses : find_losses(function, prices)) function.own.sum.add(losses);
  return function;
}

/// A recording's contexts say exactly what each function's callees have cost it.
void take_exact_costs(const CallTree& contexts, std::span<FunctionEstimate> functions) {
  std::vector<double> cycles(functions.size()), calls(functions.size());
  for (const Context& context : contexts) {
    if (context.is_region || !context.is_outermost) continue;
    cycles[context.function] += context.whole.cycles;
    calls[context.function] += context.calls;
  }
  for (FunctionIndex index = 0; index < functions.size(); ++index)
    if (WithCallees& whole = functions[index].whole; cycles[index] > 0)
      whole.cycles = whole.cycles_for_caller = cycles[index] / std::max(calls[index], 1.0);
}

/// A run's total must not lose the functions that the model cannot cost, so they get this.
double mean_cycles_per_instruction(AllFunctions functions) {
  Totals known;
  for (const FunctionEstimate& function : functions)
    if (function.error.empty()) known.add(totals_of(&function));
  return known.instructions > 0 ? known.parts.core / known.instructions : 1;
}

bool ran_without_cost(const FunctionEstimate& function) {
  return !function.error.empty() && function.code->calls > 0;
}

std::vector<std::string> notes_on(const FunctionEstimate& function, AllFunctions functions) {
  std::vector<std::string> notes;
  if (const auto unknown = std::ranges::count(function.trips, TripSource::assumed, &Trips::source))
    notes.push_back(
        fmt::format("The trip count of {} is unknown, and so guessed; --trip-count sets it.",
                    unknown == 1 ? "one loop" : fmt::format("{} loops", unknown)));
  if (std::ranges::count(function.trips, TripSource::endless, &Trips::source) > 0)
    notes.emplace_back("An endless loop makes its time unbounded; one trip is counted.");
  if (function.own.has_placeholder)
    notes.emplace_back("The model has only a placeholder for one of its instructions.");
  if (!function.events)
    std::ranges::move(notes_on_calls(function, functions), std::back_inserter(notes));
  if (function.cycles() == most_cycles) notes.emplace_back("Its cycles are cut off at 1e15.");
  return notes;
}

std::vector<std::string> notes_on(const Build& build, AllFunctions functions) {
  std::set<std::string> notes, refused;
  for (const flow::Module& module : build) notes.insert(module.notes.begin(), module.notes.end());
  for (const FunctionEstimate& function : functions) {
    if (ran_without_cost(function)) refused.insert(function.name);
    if (!function.trips.empty() && !function.code->loop_metadata && !function.code->is_counted())
      notes.insert(
          "Some loops lack the plugin's metadata, so even a constant trip count is guessed. "
          "Build with the flags of `cyclecast flags --estimate`, and keep the debug information.");
  }
  if (!refused.empty())
    notes.insert(fmt::format(
        "The model cannot cost {}, so the total takes the run's mean cycles per instruction there.",
        first_few(refused)));
  return {notes.begin(), notes.end()};
}

}  // namespace

bool Estimate::has_counts() const {
  return std::ranges::any_of(functions, [](const auto& one) { return one.code->calls > 0; });
}

Estimate estimate(const Build& build, const Model& model, std::span<const TripCount> given,
                  Layout layout) {
  CallGraph graph = link_calls(build);
  PathCoster coster(model);
  std::vector<BlockEvents> events;
  if (build.run && build.run->has_events())
    events = events_by_block(build.run->contexts, build.front().functions.size());
  std::vector<FunctionEstimate> functions;
  for (const flow::Module& module : build)
    for (const flow::Function& code : module.functions)
      functions.push_back(estimate_alone(code, module, std::move(graph.calls[functions.size()]),
                                         events.empty() ? nullptr : &events[functions.size()],
                                         given, layout, coster));
  const double usual_cost = mean_cycles_per_instruction(functions);
  for (FunctionEstimate& function : functions)
    if (ran_without_cost(function))
      function.own.sum.core = usual_cost * function.instruction_count();

  for (const flow::Component& component : graph.callees_first) {
    const std::vector<WithCallees> members = add_callees(component, functions);
    for (std::size_t i = 0; i < members.size(); ++i) functions[component[i]].whole = members[i];
  }
  CallTree contexts;
  if (build.run) contexts = cost_contexts(build.run->contexts, functions, Prices(coster.core()));
  take_exact_costs(contexts, functions);
  for (FunctionEstimate& function : functions) {
    function.formulas = find_formulas(function, functions);
    function.notes = notes_on(function, functions);
  }
  std::vector<std::string> notes = notes_on(build, functions);
  return {model,
          std::move(functions),
          std::move(graph.callees_first),
          std::move(notes),
          build.run ? &*build.run : nullptr,
          std::move(contexts)};
}

std::optional<ExplainedLoop> explain_hottest_loop(const FunctionEstimate& function,
                                                  PathCoster& coster) {
  for (const LoopEstimate& loop : function.loops())
    if (loop.code().is_innermost)
      if (auto explanation = coster.explain(loop.cost().hot_path, *function.code))
        return ExplainedLoop{loop, std::move(*explanation)};
  return std::nullopt;
}

std::vector<const FunctionEstimate*> distinct_functions(const Estimate& estimate) {
  std::vector<const FunctionEstimate*> distinct;
  std::set<std::tuple<std::string_view, std::string_view, double>> seen;
  for (const FunctionEstimate& function : estimate.functions) {
    // Each object's copy of an inline function has the profile of them all. In a linked file, each
    // copy that is left has counts of its own.
    const bool is_shared = function.code->is_counted() &&
                           std::ranges::any_of(function.code->exported, &flow::Export::is_weak);
    if ((function.code->is_counted() && function.module->is_linked) ||
        seen.emplace(function.code->symbol,
                     function.module->source_files[function.code->place().file],
                     is_shared ? 0 : function.cycles())
            .second)
      distinct.push_back(&function);
  }
  std::ranges::stable_sort(distinct, std::greater(), [](const FunctionEstimate* function) {
    return std::pair(function->total_cycles(), function->cycles());
  });
  return distinct;
}

const char* to_string(flow::CountSource source) {
  constexpr std::array names = {"nothing", "LLVM's heuristics", "the plugin's predictions",
                                "a real profile", "a recorded run"};
  return names[static_cast<std::size_t>(source)];
}

std::string frequency_source(const Estimate& estimate) {
  std::set<std::string_view> sources;
  for (const FunctionEstimate& function : estimate.functions)
    sources.insert(to_string(function.code->count_source));
  return fmt::format("{}", fmt::join(sources, " and "));
}

}  // namespace cyclecast::estimate
