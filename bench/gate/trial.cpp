#include "gate/trial.h"

#include <sstream>

#include "support/error.h"
#include "support/files.h"

namespace cyclecast::bench {
namespace {

namespace fs = std::filesystem;

fs::path cyclecast_path() { return program_folder() / "cyclecast"; }

void build_version(const Trial& trial, const Edit& edit) {
  if (exists(trial.folder / edit.name)) return;
  corpus::Recipe edited = recipe_for(trial.program.name, "gate");
  edited.build = edit.script + '\n' + edited.build;
  corpus::Environment environment = edit.environment;
  std::string flags = output_of({.arguments = {cyclecast_path(), "flags", "--estimate"}});
  flags.back() = ' ';
  // Valgrind before 3.20 cannot read clang's DWARF 5 in a child process.
  environment["CORPUS_FLAGS"].insert(0, flags + "-gdwarf-4 ");
  environment.insert({{"CORPUS_LAUNCHER", bench_path("gate/compile")},
                      {"CCACHE_DIR", trial.cache / "gate/ccache"}});
  build_layouts(corpus::Workshop(edited, trial.cache), environment, trial.folder / edit.name);
}

}  // namespace

Trial::Trial(const Program& tried, const fs::path& corpus_cache)
    : program(tried),
      cache(corpus_cache),
      folder(cache / "gate" / program.name),
      edits(edits_of(program, cache)) {}

std::vector<fs::path> Trial::versions() const {
  std::vector<fs::path> folders = {folder / "base"};
  for (const Edit& edit : edits)
    if (exists(folder / edit.name)) folders.push_back(folder / edit.name);
  return folders;
}

Command Trial::command(const fs::path& version, std::vector<std::string> tool) const {
  // Some programs skip their work if they write to /dev/null, so the output goes to a file.
  tool.insert(tool.end(), {"sh", "-c", "exec >output; " + program.command});
  return {.arguments = std::move(tool),
          .environment = {{"LC_ALL", "C"}, {"BENCH", bench_path("gate")}},
          .folder = version};
}

Json ask_cyclecast(std::vector<std::string> arguments, const std::string& model) {
  arguments.insert(arguments.begin(), cyclecast_path());
  arguments.emplace_back("--json");
  if (!model.empty()) arguments.push_back("--model=" + model);
  const ProcessResult result = run_process({.arguments = std::move(arguments)});
  if (result.out.empty()) fail("{}", result.err);
  return Json::parse(result.out);
}

void build_versions(const Trial& trial) {
  if (trial.program.is_built()) build_version(trial, {"base"});
  create_directories(trial.folder / "base");
  for (const Edit& edit : trial.edits) try {
      build_version(trial, edit);
    } catch (const Failure& failure) {
      if (!edit.undoes_patch) throw;
      warn("{} does not build without {}: {}", trial.program.name, edit.name, failure.what());
    }
  if (!trial.program.input.empty() && !exists(trial.folder / "input"))
    write_file_atomically(
        trial.folder / "input",
        output_of({.arguments = {"sh", "-c", "./inputs.py " + trial.program.input},
                   .folder = bench_path("gate")}));
}

void record_versions(const Trial& trial) {
  for (const fs::path& version : trial.versions())
    if (!exists(version / "run.json"))
      output_of(trial.command(version, {cyclecast_path(), "record", "-o", "run.json", "--"}));
}

void simulate_versions(const Trial& trial) {
  if (trial.edits.empty()) return;
  for (const fs::path& version : trial.versions()) {
    if (exists(version / "cachegrind.out")) continue;
    // Cachegrind has callgrind's simulations, and is quicker. The shell's own file is the smaller.
    output_of(trial.command(version,
                            {"valgrind", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes",
                             "--trace-children=yes", "--cachegrind-out-file=cachegrind.%p"}));
    output_of({.arguments = {"sh", "-c", "mv $(ls -S cachegrind.* | head -n 1) cachegrind.out"},
               .folder = version});
  }
}

double formula_cost(const fs::path& version) {
  // The events are Ir I1mr ILmr, Dr D1mr DLmr, Dw D1mw DLmw, Bc Bcm, and Bi Bim.
  constexpr std::array weights = {1, 10, 100, 0, 10, 100, 0, 10, 100, 0, 10, 0, 10};
  const std::string text = read_file(version / "cachegrind.out");
  std::istringstream counts(text.substr(text.rfind(':') + 1));
  double cost = 0;
  for (const int weight : weights) {
    double count = 0;
    if (!(counts >> count)) fail("{}: cachegrind.out has no summary", version.string());
    cost += weight * count;
  }
  return cost;
}

}  // namespace cyclecast::bench
