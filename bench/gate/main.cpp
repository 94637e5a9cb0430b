// Sets both gates of `cyclecast diff` against the clock, on edits of small programs. Each step
// leaves its results in CACHE/gate/PROGRAM, where the later ones find them.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <regex>
#include <set>

#include "cyclecast/front_end.h"
#include "gate/edits.h"
#include "programs/race.h"
#include "support/error.h"
#include "support/files.h"
#include "support/stored_file.h"

namespace cyclecast::bench {
namespace {

namespace fs = std::filesystem;

// These are in percent: the gate's limit, and the changes of time that it should and should not
// fail.
constexpr int limit = 10, slowdown = 15, harmless = 3;
constexpr std::size_t top_functions = 10;

class Trial {
 public:
  Trial(const Program& program, const fs::path& cache)
      : program_(program),
        cache_(cache),
        folder_(cache / "gate" / program.name),
        recipe_(recipe_for(program.name, "gate")),
        edits_(edits_of(program, cache)) {}

  void build() const {
    build_version({"base"});
    for (const Edit& edit : edits_) try {
        build_version(edit);
      } catch (const Failure& failure) {
        if (!edit.undoes_patch) throw;
        warn("{} does not build without {}: {}", program_.name, edit.name, failure.what());
      }
    if (!program_.command.empty() && program_.name != "kernels")
      write_file_atomically(
          folder_ / "input",
          output_of({.arguments = {bench_path("gate/inputs.py"), program_.name}}));
  }

  void record() const {
    for (const fs::path& version : versions())
      if (!program_.command.empty() && !exists(version / "run.json"))
        output_of({.arguments = {command_, "record", "-o", "run.json", "--", "sh", "-c",
                                 program_.command},
                   .folder = version});
  }

  /// An edit may change what the program prints, so that is not compared.
  void time() const {
    constexpr RaceOptions options{.seconds = 0.15};
    const std::string script =
        program_.command.empty() ? recipe_.workloads[0].script : program_.command + '\n';
    const std::vector<fs::path> folders = versions();
    const LogTimes times = race(corpus::Workshop(recipe_, cache_),
                                {program_.name, fmt::format("{{ {} }} >/dev/null; echo", script)},
                                folders, 0, options);
    Json means;
    for (std::size_t i = 0; i < folders.size(); ++i)
      means[folders[i].filename()] = std::reduce(times[i].begin(), times[i].end()) / layout_count;
    write_file_atomically(folder_ / "times.json", means.dump());
  }

  /// Prints how many of the estimate's top functions are among those of a sampled profile.
  void sample() const {
    if (program_.command.empty()) return;
    constexpr const char* script = R"sh(
        perf record -qN -e cpu-clock:u -F 10000 -o perf.data \
          sh -c "for i in $(seq -s ' ' 60); do $1; done" >/dev/null &&
        perf report --stdio --no-demangle --sort symbol --comm "$2")sh";
    const std::string listing =
        output_of({.arguments = {"sh", "-c", script, "sh", program_.command, program_.executable},
                   .folder = folder_ / "base"});
    // The C library gives one function several names, and perf may choose another.
    const auto plain = [](const std::string& name) {
      return std::regex_replace(name, std::regex("^_IO_|@@.*"), "");
    };
    const std::regex row(R"(% +\[\.\] (\S+))");
    std::set<std::string> sampled;
    for (std::sregex_iterator found(listing.begin(), listing.end(), row), end;
         found != end && sampled.size() < top_functions; ++found)
      sampled.insert(plain((*found)[1]));
    const Json ranked =
        Json::parse(output_of({.arguments = {command_, "estimate", folder_ / "base/run.json",
                                             "--json", fmt::format("--top={}", top_functions)}}));
    fmt::print("{}: {} of {}\n", program_.name,
               std::ranges::count_if(ranked["functions"],
                                     [&](const Json& function) {
                                       return sampled.contains(plain(function["symbol"]));
                                     }),
               top_functions);
  }

  /// Returns a row for each edit that changes the program's code.
  std::vector<Json> judge() const {
    const Json times = Json::parse(read_file(folder_ / "times.json"));
    std::vector<Json> rows;
    for (const Edit& edit : edits_) {
      if (!times.contains(edit.name)) continue;
      fs::path old = folder_ / "base", now = folder_ / edit.name;
      if (edit.undoes_patch) std::swap(old, now);
      const Json uncounted = diff(old / program_.executable, now / program_.executable);
      const auto is_unchanged = [](const Json& one) { return one["status"] == "unchanged"; };
      if (edit.undoes_patch && std::ranges::all_of(uncounted["functions"], is_unchanged)) continue;
      const double log_ratio =
          times[now.filename()].get<double>() - times[old.filename()].get<double>();
      Json& row = rows.emplace_back(
          Json{{"edit", program_.name + ',' + edit.name},
               {"group", edit.undoes_patch ? "Debian's patches" : program_.group},
               {"clock", 100 * std::expm1(log_ratio)},
               {"without counts", !uncounted["rises"].empty() && uncounted["rises"][0]["fails"]}});
      if (program_.command.empty()) continue;
      const Json total = diff(old / "run.json", now / "run.json")["total"];
      row.update({{"cycles", total["change"]},
                  {"instructions", total["instruction_change"]},
                  {"with counts", total["fails"]},
                  {"by instructions", total["instruction_change"] > limit}});
    }
    return rows;
  }

 private:
  void build_version(const Edit& edit) const {
    if (exists(folder_ / edit.name)) return;
    corpus::Recipe edited = recipe_;
    edited.build = edit.script + '\n' + recipe_.build;
    corpus::Environment environment = edit.environment;
    std::string flags = output_of({.arguments = {command_, "flags", "--estimate"}});
    flags.back() = ' ';
    // Valgrind before 3.20 cannot read clang's DWARF 5 in a child process.
    environment.insert({{"CORPUS_FLAGS", flags + "-gdwarf-4"},
                        {"CORPUS_LAUNCHER", bench_path("gate/compile")},
                        {"CCACHE_DIR", cache_ / "gate/ccache"}});
    build_layouts(corpus::Workshop(edited, cache_), environment, folder_ / edit.name);
  }

  std::vector<fs::path> versions() const {
    std::vector<fs::path> folders = {folder_ / "base"};
    for (const Edit& edit : edits_)
      if (exists(folder_ / edit.name)) folders.push_back(folder_ / edit.name);
    return folders;
  }

  Json diff(const fs::path& old, const fs::path& now) const {
    return Json::parse(run_process({.arguments = {command_, "diff", old, now, "--json",
                                                  fmt::format("--fail-above={}", limit)}})
                           .out);
  }

  const Program& program_;
  fs::path cache_;
  fs::path folder_;
  fs::path command_ = program_folder() / "cyclecast";
  corpus::Recipe recipe_;
  std::vector<Edit> edits_;
};

void print_verdicts(const std::vector<Json>& rows) {
  constexpr std::array gates = {"with counts", "by instructions", "without counts"};
  // For each group and kind of edit, how many each gate has failed and how many it has judged.
  std::map<std::string, std::map<std::string, std::pair<int, int>>> tallies;
  fmt::print("program,edit,clock,cycles,instructions,{}\n", fmt::join(gates, ","));
  for (const Json& row : rows) {
    fmt::print("{}", row["edit"].get<std::string>());
    for (const char* change : {"clock", "cycles", "instructions"})
      fmt::print(",{}",
                 row.contains(change) ? fmt::format("{:+.1f}", row[change].get<double>()) : "");
    const std::string kind = row["clock"] > slowdown   ? fmt::format("over +{}%", slowdown)
                             : row["clock"] < harmless ? fmt::format("under +{}%", harmless)
                                                       : "between";
    for (const char* gate : gates) {
      fmt::print(",{}", row.value(gate, false) ? "fails" : "");
      auto& [failed, judged] = tallies[row["group"].get<std::string>() + " | " + kind][gate];
      failed += row.value(gate, false);
      judged += row.contains(gate);
    }
    fmt::print("\n");
  }
  fmt::print("\n| edits | clock | fail {} |\n|---|---|--:|--:|--:|\n", fmt::join(gates, " | "));
  for (auto& [title, tally] : tallies) {
    fmt::print("| {} |", title);
    for (const char* gate : gates) fmt::print(" {} of {} |", tally[gate].first, tally[gate].second);
    fmt::print("\n");
  }
}

void run(const fs::path& cache, const std::string& step, const std::vector<std::string>& names) {
  std::vector<Json> rows;
  for (const Program& program : programs) {
    if (!names.empty() && std::ranges::count(names, program.name) == 0) continue;
    const Trial trial(program, cache);
    if (step == "build") trial.build();
    if (step == "record") trial.record();
    if (step == "time") trial.time();
    if (step == "sample") trial.sample();
    if (step == "judge") std::ranges::move(trial.judge(), std::back_inserter(rows));
  }
  if (step == "judge") print_verdicts(rows);
}

}  // namespace
}  // namespace cyclecast::bench

int main(int argc, char** argv) {
  std::filesystem::path cache;
  std::string step;
  std::vector<std::string> names;
  CLI::App app("Sets both gates of `cyclecast diff` against the clock.");
  app.add_option("CACHE", cache, "The folder of `cyclecast corpus build`")->required();
  app.add_option("STEP", step, "Take them in this order")
      ->required()
      ->check(CLI::IsMember({"build", "record", "time", "sample", "judge"}));
  app.add_option("PROGRAM", names, "Only these programs");
  app.callback([&] { cyclecast::bench::run(absolute(cache), step, names); });
  return cyclecast::tools::run_front_end(app, argc, argv);
}
