#include <fmt/format.h>

#include "gate/clock.h"
#include "gate/scores.h"

namespace cyclecast::bench {
namespace {

// These are in percent: the gate's limit, and the changes of time that it should and should not
// fail.
constexpr int limit = 10, slowdown = 25, harmless = 3;

constexpr std::array gates = {"diff", "instructions", "formula", "diff without counts"};

struct Answer {
  std::optional<double> change;  ///< In percent.
  bool fails = false;
};

struct Row {
  const Program* program;
  const Edit* edit;
  double clock;
  std::array<Answer, gates.size()> answers;
};

/// Adds a row for each edit that changes the program's code.
void add_rows(const Trial& trial, const std::string& model, std::vector<Row>& rows) {
  const std::map<std::string, Time> times = read_times(trial);
  for (const Edit& edit : trial.edits) {
    if (!times.contains(edit.name)) continue;
    std::filesystem::path old = trial.folder / "base", now = trial.folder / edit.name;
    if (edit.undoes_patch) std::swap(old, now);
    const auto diff = [&](const std::string& file) {
      return ask_cyclecast({"diff", old / file, now / file, fmt::format("--fail-above={}", limit)},
                           model);
    };
    const Json uncounted = diff(trial.program.executable);
    const auto is_unchanged = [](const Json& one) { return one["status"] == "unchanged"; };
    if (edit.undoes_patch && std::ranges::all_of(uncounted["functions"], is_unchanged)) continue;
    Row& row = rows.emplace_back(
        &trial.program, &edit,
        100 * (times.at(now.filename()).cycles / times.at(old.filename()).cycles - 1));
    row.answers[3] = {{}, !uncounted["rises"].empty() && uncounted["rises"][0]["fails"]};
    const Json counted = diff("run.json");
    const double instructions = counted["total"]["instruction_change"],
                 formula = 100 * (formula_cost(now) / formula_cost(old) - 1);
    // A gate that cannot judge stops the change too.
    row.answers[0] = {counted["total"]["change"].get<double>(), counted["outcome"] != "passes"};
    row.answers[1] = {instructions, instructions > limit};
    row.answers[2] = {formula, formula > limit};
  }
}

void print_row(const Row& row) {
  fmt::print("{},{},{},{},{:+.1f}", row.program->name, row.program->group, row.edit->name,
             row.edit->kind, row.clock);
  for (const Answer& answer : row.answers)
    fmt::print(",{},{}", answer.change ? fmt::format("{:+.1f}", *answer.change) : "",
               answer.fails ? "fails" : "");
  fmt::print("\n");
}

void print_tallies(std::span<const Row> rows) {
  // For each line of the table and each gate, how many edits count and how many were judged.
  std::map<std::string, std::array<std::pair<int, int>, gates.size()>> tallies;
  for (const Row& row : rows) {
    for (std::size_t gate = 0; gate < gates.size(); ++gate) {
      const Answer& answer = row.answers[gate];
      const auto tally = [&](const std::string& line, bool counts) {
        auto& [counted, judged] = tallies[row.program->group + " | " + line][gate];
        counted += counts;
        ++judged;
      };
      if (row.edit->undoes_patch) {
        tally("fails Debian's patches", answer.fails);
      } else if (row.clock < harmless) {
        tally(fmt::format("fails edits under +{}%", harmless), answer.fails);
      } else if (row.clock <= slowdown) {
        tally("fails edits in between", answer.fails);
      } else {
        tally(fmt::format("catches slowdowns over {}%", slowdown), answer.fails);
        tally("catches those through " + row.edit->kind, answer.fails);
        if (answer.change) tally("reads one as a gain", *answer.change < 0);
      }
    }
  }
  fmt::print("\n| programs | | {} |\n|---|---|--:|--:|--:|--:|\n", fmt::join(gates, " | "));
  for (const auto& [title, tally] : tallies) {
    fmt::print("| {} |", title);
    for (const auto& [counted, judged] : tally) fmt::print(" {} of {} |", counted, judged);
    fmt::print("\n");
  }
}

}  // namespace

void print_verdicts(std::span<const Trial> trials, const std::string& model) {
  std::vector<Row> rows;
  for (const Trial& trial : trials)
    if (!trial.edits.empty()) add_rows(trial, model, rows);
  fmt::print("program,group,edit,kind,clock");
  for (const char* gate : gates) fmt::print(",{0},{0} fails", gate);
  fmt::print("\n");
  for (const Row& row : rows) print_row(row);
  print_tallies(rows);
}

}  // namespace cyclecast::bench
