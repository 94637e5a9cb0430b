#include "report/benchmarks.h"

#include <fmt/format.h>

#include "report/run_json.h"
#include "report/words.h"
#include "support/stored_file.h"

namespace cyclecast::report {
namespace {

using estimate::Outcome;

int severity_of(const Benchmark& benchmark) {
  if (benchmark.is_new) return 0;
  return benchmark.outcome == Outcome::fails          ? 3
         : benchmark.outcome == Outcome::cannot_judge ? 2
                                                      : 1;
}

Row overview_row(const Benchmark& benchmark) {
  Row row{{benchmark.result(), "", "", "", ""}, benchmark.name};
  // Figures that cannot be judged would only mislead here. The details have them, with the reason.
  if (const std::optional<estimate::RunChange>& run = benchmark.run;
      run && benchmark.outcome != Outcome::cannot_judge) {
    row.numbers = {benchmark.result(), amount_text(run->before.with_kernel()),
                   amount_text(run->after.with_kernel()), signed_percent(run->percent()),
                   signed_percent(run->instruction_percent())};
    if (!run->per_call_of.empty()) row.remark = " (per call)";
  }
  return row;
}

}  // namespace

Benchmark compared_benchmark(const std::string& name, const Diff& diff) {
  const estimate::Verdict& verdict = diff.verdict;
  Benchmark benchmark{name, verdict.outcome, verdict.grounds, false, verdict.run, summary_of(diff)};
  for (const std::string& warning : verdict.warnings)
    benchmark.summary.sentences.push_back(fmt::format("Warning: {}.", warning));
  for (Table& table : benchmark.summary.tables)
    for (Row& row : table.rows) row.subject = {};
  return benchmark;
}

Benchmark unjudged_benchmark(const std::string& name, const std::string& reason) {
  return {.name = name,
          .outcome = Outcome::cannot_judge,
          .grounds = {reason},
          .summary = {.sentences = {verdict_sentence(Outcome::cannot_judge, reason)}}};
}

Suite::Suite(std::vector<Benchmark> all) : benchmarks(std::move(all)) {
  std::ranges::stable_sort(benchmarks, std::greater(), [](const Benchmark& benchmark) {
    return std::pair(severity_of(benchmark), benchmark.run ? benchmark.run->percent() : 0);
  });
}

Outcome Suite::outcome() const {
  return benchmarks.front().is_new ? Outcome::cannot_judge : benchmarks.front().outcome;
}

std::vector<std::string> Suite::grounds() const {
  if (benchmarks.front().is_new) return {"every benchmark is new, so nothing was checked"};
  std::vector<std::string> all;
  for (const Benchmark& benchmark : benchmarks)
    if (benchmark.outcome == outcome())
      for (const std::string& ground : benchmark.grounds)
        all.push_back(fmt::format("{}: {}", benchmark.name, ground));
  return all;
}

std::string Suite::tally() const {
  struct Words {
    std::string_view result, of_one, of_several;
  };
  constexpr Words all_words[] = {{"fails", "fails", "fail"},
                                 {"cannot judge", "cannot be judged", "cannot be judged"},
                                 {"passes", "passes", "pass"},
                                 {"no limit", "is compared", "are compared"},
                                 {"new", "is new", "are new"}};
  std::vector<std::string> counts;
  for (const auto& [result, of_one, of_several] : all_words)
    if (const auto count = std::ranges::count(benchmarks, result, &Benchmark::result))
      counts.push_back(fmt::format("{} {}{}", count,
                                   !counts.empty() ? ""
                                   : count == 1    ? "benchmark "
                                                   : "benchmarks ",
                                   count == 1 ? of_one : of_several));
  return fmt::format("{}", fmt::join(counts, ", "));
}

Summary Suite::overview() const {
  Summary summary{.sentences = {tally() + '.'}};
  Table table{"Benchmarks",
              {"result", "old cycles", "new cycles", "change", "instructions", "benchmark"}};
  for (const Benchmark& benchmark : benchmarks) {
    if (summary.basis.empty()) summary.basis = benchmark.summary.basis;
    table.rows.push_back(overview_row(benchmark));
  }
  summary.add(std::move(table));
  return summary;
}

void print_suite(const Suite& suite, std::FILE* out) {
  print_summary(suite.overview(), out);
  for (const Benchmark& benchmark : suite.benchmarks) {
    if (benchmark.is_new) continue;
    Summary details = benchmark.summary;
    details.basis = fmt::format("\n== {} ==", benchmark.name);
    print_summary(details, out);
  }
}

void print_suite_json(const Suite& suite, std::FILE* out) {
  const auto benchmark_text = [&](std::size_t i) {
    const Benchmark& benchmark = suite.benchmarks[i];
    Json json = {
        {"name", benchmark.name}, {"outcome", benchmark.result()}, {"grounds", benchmark.grounds}};
    if (!benchmark.json.empty()) json.update(Json::parse(benchmark.json));
    return json_text(json);
  };
  print_json_list({{"outcome", to_string(suite.outcome())}, {"grounds", suite.grounds()}},
                  "benchmarks", suite.benchmarks.size(), benchmark_text, out);
}

}  // namespace cyclecast::report
