#include <fmt/format.h>

#include <cmath>
#include <regex>
#include <set>

#include "gate/clock.h"
#include "gate/scores.h"
#include "support/files.h"

namespace cyclecast::bench {
namespace {

constexpr std::size_t top_functions = 10;

Json estimate_of(const Trial& trial, const std::string& model) {
  return ask_cyclecast(
      {"estimate", trial.folder / "base/run.json", fmt::format("--top={}", top_functions)}, model);
}

/// Returns what `perf report` lists, with the most sampled function first.
std::string sampled_profile(const Trial& trial) {
  const std::filesystem::path base = trial.folder / "base", file = base / "profile.txt";
  if (!exists(file)) {
    output_of(trial.command(base, {"perf", "record", "-qN", "-e", "cpu-clock:u", "-F", "10000",
                                   "sh", "-c", R"(for i in $(seq 30); do "$@"; done)", "sh"}));
    write_file_atomically(
        file, output_of({.arguments = {"perf", "report", "--stdio", "--no-demangle", "--sort",
                                       "symbol", "--comm", trial.program.executable},
                         .folder = base}));
  }
  return read_file(file);
}

/// The C library gives one function several names, and perf may choose another. Under valgrind it
/// also picks other versions of its string functions.
std::string plain_name(const std::string& name) {
  static const std::regex decoration(
      "^(_+(GI|IO|libc|new)_)*_*c?(?=free)|^(_+(GI|IO|libc|new))*_*|@@.*|_(avx|evex|sse).*");
  if (name.ends_with("@plt")) return name;
  const std::string plain = std::regex_replace(name, decoration, "");
  return plain == "memmove" ? "memcpy" : plain;
}

}  // namespace

void print_totals(std::span<const Trial> trials, const std::string& model) {
  std::map<std::string, std::vector<double>> ratios;
  fmt::print(
      "program,group,user cycles,estimate,core,memory,mispredictions,system cycles,kernel\n");
  for (const Trial& trial : trials) {
    const Time time = read_times(trial).at("base");
    const Json run = estimate_of(trial, model);
    fmt::print("{},{},{:.0f}", trial.program.name, trial.program.group, time.user_cycles);
    for (const char* part : {"total", "core", "memory", "misprediction"})
      fmt::print(",{:.0f}", run.at(std::string(part) + "_cycles").get<double>());
    fmt::print(",{:.0f},{:.0f}\n", time.cycles - time.user_cycles,
               run.at("kernel_cycles").get<double>());
    ratios[trial.program.group].push_back(run["total_cycles"].get<double>() / time.user_cycles);
  }
  fmt::print("\n| programs | median error | within twofold | ratios |\n|---|--:|--:|--:|\n");
  for (auto& [group, all] : ratios) {
    const auto error = [](double ratio) { return 100 * std::abs(ratio - 1); };
    std::ranges::sort(all, {}, error);
    fmt::print("| {} | {:.0f}% | {} of {} | {:.2f} to {:.2f} |\n", group,
               (error(all[all.size() / 2]) + error(all[(all.size() - 1) / 2])) / 2,
               std::ranges::count_if(all, [](double ratio) { return ratio >= 0.5 && ratio <= 2; }),
               all.size(), std::ranges::min(all), std::ranges::max(all));
  }
}

void print_rankings(std::span<const Trial> trials, const std::string& model) {
  std::map<std::string, std::pair<double, int>> sums;
  fmt::print("program,group,shared,missed\n");
  for (const Trial& trial : trials) {
    // Debian's own programs have no names for their functions.
    if (!trial.program.is_built()) continue;
    const std::string listing = sampled_profile(trial);
    const std::regex row(R"(% +\[\.\] (\S+))");
    std::set<std::string> missed;
    for (std::sregex_iterator found(listing.begin(), listing.end(), row), end;
         found != end && missed.size() < top_functions; ++found)
      missed.insert(plain_name((*found)[1]));
    const Json run = estimate_of(trial, model);
    std::size_t shared = 0;
    for (const Json& function : run["functions"])
      shared += missed.erase(plain_name(function["symbol"]));
    fmt::print("{},{},{},{}\n", trial.program.name, trial.program.group, shared,
               fmt::join(missed, " "));
    sums[trial.program.group].first += shared;
    ++sums[trial.program.group].second;
  }
  fmt::print("\n| programs | shared of the top ten |\n|---|--:|\n");
  for (const auto& [group, sum] : sums)
    fmt::print("| {} | {:.1f} |\n", group, sum.first / sum.second);
}

}  // namespace cyclecast::bench
