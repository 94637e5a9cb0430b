#include "branch/corpus/workshop.h"

#include "support/error.h"
#include "support/files.h"
#include "support/outputs.h"
#include "support/plugin_variables.h"

namespace cyclecast::corpus {
namespace {

namespace fs = std::filesystem;

/// A compiler's error and the line that make adds fit in these.
constexpr int lines_of_log_shown = 5;
/// These are far above what any recipe needs, and only end one that hangs.
constexpr int cpu_seconds_per_process = 600;
constexpr std::chrono::hours step_time_limit{1};

/// Keeps the user's settings out of the builds, and the builds out of the user's folders.
Environment common_environment(const fs::path& work) {
  Environment environment = {{"CC", corpus_path("tools/cc")},
                             {"CXX", corpus_path("tools/c++")},
                             {"WORKLOADS", corpus_path("workloads")},
                             {"HOME", work},
                             {"TMPDIR", work},
                             {"LC_ALL", "C"},
                             {"TZ", "UTC"},
                             {"SOURCE_DATE_EPOCH", "0"}};
  for (const char* name :
       {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "MAKEFLAGS", "CMAKE_C_COMPILER_LAUNCHER",
        "CMAKE_CXX_COMPILER_LAUNCHER", "CORPUS_PLUGIN"})
    environment[name] = "";
  for (const char* name : plugin_variables) environment[name] = "";
  return environment;
}

std::string last_lines(const std::string& text, int count) {
  std::size_t start = text.find_last_not_of('\n');
  const std::size_t end = start + 1;
  while (count-- > 0 && start != std::string::npos)
    start = start == 0 ? std::string::npos : text.rfind('\n', start - 1);
  return text.substr(start + 1, end - (start + 1));
}

}  // namespace

Workshop::Workshop(const Recipe& recipe, const fs::path& cache)
    : recipe_(recipe), cache_(cache), folder_(cache / "packages" / recipe.name) {
  const fs::path stamp = folder_ / "configured-with";
  const std::string settings = recipe.package + '\n' + recipe.configure;
  if (fs::exists(stamp) && read_file(stamp) == settings) return;
  check_own_folder(folder_, stamp.filename().string());
  fs::remove_all(folder_);
  write_file_atomically(stamp, "");  // It marks the folder as ours, even if this step fails.
  configure();
  write_file_atomically(stamp, settings);
}

void Workshop::configure() const {
  if (recipe_.package == "none")
    fs::create_directory(work_folder());
  else
    output_of({.arguments = {corpus_path("tools/fetch"), cache_, "source", recipe_.package,
                             work_folder()}});
  run_step("configure", recipe_.configure, {});
  fs::rename(work_folder(), configured_folder());
}

double Workshop::build(const Environment& environment) const {
  fs::remove_all(work_folder());
  // Unlike std::filesystem::copy, this keeps the times that make goes by.
  output_of({.arguments = {"cp", "-a", "configured", "work"}, .folder = folder_});
  return run_step("build", recipe_.build, environment).cpu_seconds;
}

ProcessResult Workshop::run(const Workload& workload, int input, const fs::path& moved_to) const {
  if (workload.script.find("$IN") != std::string::npos)
    output_of({.arguments = {corpus_path("inputs/make"), cache_}});
  const std::string number = std::to_string(input);
  const std::string step = fmt::format("{} on input {}", workload.program, input);
  ProcessResult result = run_step(step, workload.script,
                                  {{"N", number}, {"IN", cache_ / "inputs" / number}}, moved_to);
  if (result.out.empty()) fail("{} printed nothing, so its work cannot be checked", step);
  return result;
}

ProcessResult Workshop::run_step(const std::string& step, const std::string& script,
                                 Environment environment, const fs::path& moved_to) const {
  const fs::path folder = moved_to.empty() ? work_folder() : moved_to;
  environment.merge(common_environment(folder));
  ProcessResult result =
      run_process({.arguments = {"bash", "-euo", "pipefail", "-c",
                                 fmt::format("ulimit -t {}\n{}", cpu_seconds_per_process, script)},
                   .environment = std::move(environment),
                   .folder = folder,
                   .time_limit = step_time_limit});
  if (result.status == 0) return result;
  write_file_atomically(folder_ / "log", result.out + result.err);
  fail("{} ended with status {} (see {}):\n{}", step, result.status, (folder_ / "log").string(),
       last_lines(result.err, lines_of_log_shown));
}

}  // namespace cyclecast::corpus
