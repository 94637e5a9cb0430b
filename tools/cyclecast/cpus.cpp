#include <fmt/format.h>

#include <map>

#include "cost/model/registry.h"
#include "cyclecast/subcommands.h"
#include "report/predictions.h"
#include "x86/host.h"

namespace cyclecast::tools {
namespace {

void print_cpu(const cost::Identity& identity, std::string_view core, std::string_view share) {
  fmt::print("{:<22}{:<21}{:>8}  {}{}{}{}\n", identity.cpu, core, share,
             report::source_and_check(identity), identity.note.empty() ? "" : "; ", identity.note,
             identity.cpu == x86::host().name ? " (this CPU)" : "");
}

void print_cores() {
  fmt::print("{:<22}{:<21}{:>8}  {}\n", "name", "core", "measured", "model");
  std::map<std::string_view, std::vector<std::string>> cores_by_microcode;
  for (const cost::KnownCore& core : cost::known_cores()) {
    if (const cost::Identity& own = core.cpus.front(); !own.microcode.empty())
      cores_by_microcode[own.microcode].push_back(own.cpu);
    print_cpu(core.cpus.front(), core.title, fmt::format("{:.0f}%", 100 * core.measured_share));
    for (const cost::Identity& alias : std::span(core.cpus).subspan(1))
      print_cpu(alias, fmt::format("  as {}", core.cpus.front().cpu), "");
  }
  fmt::print(
      "\nThe microcode that the models assume. The Downfall update makes gathers much slower.\n");
  for (const auto& [microcode, cores] : cores_by_microcode)
    fmt::print("  {}: {}\n", fmt::join(cores, ", "), microcode);
}

}  // namespace

void add_cpus(CLI::App& app) {
  app.add_subcommand(
         "cpus",
         "List each core, its names, and the share of its instruction forms that are measured")
      ->footer("Example:\n  cyclecast cpus | grep znver")
      ->callback(print_cores);
}

}  // namespace cyclecast::tools
