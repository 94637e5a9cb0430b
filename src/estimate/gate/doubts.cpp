#include "estimate/gate/doubts.h"

#include <fmt/core.h>

#include "estimate/calls.h"
#include "program/flow/names.h"

namespace cyclecast::estimate {
namespace {

/// Every run has a few instructions in no file, such as those that return from a signal handler.
constexpr double most_unread_share = 0.01;

void add_gaps(const Estimate& estimate, const char* version, std::vector<std::string>& doubts) {
  for (const std::string& gap : estimate.run->gaps)
    doubts.push_back(fmt::format("in the {} run, {}", version, gap));
  const double unread = estimate.run->unread_instructions;
  double all = unread;
  for (const FunctionEstimate& function : estimate.functions)
    all += totals_of(&function).instructions;
  if (unread > most_unread_share * all)
    doubts.push_back(fmt::format(
        "{:.0f}% of the {} run's instructions are not in its recording, as happens to a JIT's in "
        "version 1; record it again",
        100 * unread / all, version));
}

/// Valgrind hides some extensions, so a program that asks for them runs other code than it would.
void add_hidden_changes(const Estimate& before, const Estimate& after, const Selection& selection,
                        std::vector<std::string>& doubts) {
  std::set<std::string> names, extensions;
  for (const recording::HiddenCode& code : changed_hidden_code(*before.run, *after.run)) {
    const std::string name = flow::demangled(code.symbol);
    if (selection.ignores(name)) continue;
    names.insert(name);
    extensions.insert(code.extension);
  }
  if (!names.empty())
    doubts.push_back(fmt::format(
        "code that needs {} has changed and cannot run under the recorder: {}; time it on a real "
        "CPU, and pass --ignore to judge the rest",
        first_few(extensions), first_few(names)));
}

}  // namespace

std::vector<std::string> doubts_about(const Estimate& before, const Estimate& after,
                                      const Selection& selection) {
  if (!before.run || !after.run) return {};
  std::vector<std::string> doubts;
  add_gaps(before, "old", doubts);
  add_gaps(after, "new", doubts);
  add_hidden_changes(before, after, selection, doubts);
  if (before.run->exit_status != after.run->exit_status)
    doubts.push_back(fmt::format("the old run exited with status {}, and the new one with {}",
                                 before.run->exit_status, after.run->exit_status));
  return doubts;
}

}  // namespace cyclecast::estimate
