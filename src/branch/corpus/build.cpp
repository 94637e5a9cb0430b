#include "branch/corpus/build.h"

#include <fmt/format.h>

#include <mutex>

#include "branch/corpus/program_file.h"
#include "branch/corpus/workshop.h"
#include "support/error.h"
#include "support/files.h"
#include "support/folders.h"
#include "support/outputs.h"
#include "support/parallel.h"

namespace cyclecast::corpus {
namespace {

namespace fs = std::filesystem;

constexpr StoredFormat outputs_format{"cyclecast-corpus-outputs", 1};

std::string digest(const std::string& bytes) {
  const std::string line = output_of({.arguments = {"sha256sum"}, .input = bytes});
  return line.substr(0, line.find(' '));
}

/// A result is up to date only if it was made with the flags that the environment has now.
std::string with_flags(const std::string& recipe_text) {
  const char* flags = std::getenv("CORPUS_FLAGS");
  return recipe_text + (flags ? flags : "");
}

/// Moves the last run's counts to the program's folder as HASH.INPUT.counts, with their bitcode.
void keep_counts(const fs::path& from, const fs::path& to, int input) {
  const std::vector<fs::path> files = files_in(from, ".counts");
  if (files.empty()) fail("{} ran no code that the recipe built", to.filename().string());
  for (const fs::path& counts : files) {
    const std::string hash = counts.stem();
    fs::rename(counts, to / fmt::format("{}.{}.counts", hash, input));
    fs::copy(from / (hash + ".bc"), to, fs::copy_options::skip_existing);
  }
}

bool is_collected(const fs::path& folder, const Recipe& recipe) {
  const fs::path file = folder / program_file_name;
  return fs::exists(file) && parse_stored(program_format, read_file(file),
                                          file.string())["recipe"] == with_flags(recipe.text);
}

void require_packages(const Recipe& recipe) {
  if (const auto missing = missing_packages(recipe); !missing.empty())
    fail("needs {}; add --install, or install them yourself", fmt::join(missing, " "));
}

/// Returns the CPU seconds. The last build is kept if only the workloads have changed.
double build_counting(const Workshop& workshop, const Recipe& recipe, const fs::path& plugin,
                      const fs::path& folder) {
  const fs::path stamp = workshop.work_folder() / ".built-to-count";
  if (fs::exists(stamp) && read_file(stamp) == with_flags(recipe.build)) return 0;
  fs::remove_all(folder);
  fs::create_directories(folder);
  const double seconds = workshop.build({{"CORPUS_PLUGIN", plugin},
                                         {"CYCLECAST_COLLECT", folder},
                                         {"CYCLECAST_COLLECT_UNOPTIMIZED", "1"}});
  write_file_atomically(stamp, with_flags(recipe.build));
  return seconds;
}

/// A digest of each workload's output on each input, when built with `plugin` or with none.
Json outputs_of(const Recipe& recipe, const fs::path& cache, const fs::path& plugin) {
  const fs::path file =
      cache / "packages" / recipe.name / (plugin.empty() ? "plain.json" : "predicted.json");
  const std::string made_from =
      digest(with_flags(recipe.text) + (plugin.empty() ? "" : read_file(plugin)));
  if (fs::exists(file)) {
    Json stored = parse_stored(outputs_format, read_file(file), file.string());
    if (stored["made_from"] == made_from) return stored;
  }
  const Workshop workshop(recipe, cache);
  Json result = {{"made_from", made_from},
                 {"build_seconds", workshop.build({{"CORPUS_PLUGIN", plugin}})}};
  for (const Workload& workload : recipe.workloads)
    for (int input = 1; input <= input_count; ++input)
      result["outputs"][workload.program].push_back(digest(workshop.run(workload, input).out));
  write_file_atomically(file, stored_text(outputs_format, result));
  return result;
}

}  // namespace

std::vector<std::string> missing_packages(const Recipe& recipe) {
  std::vector<std::string> missing = recipe.needs;
  std::erase_if(missing, [](const std::string& package) {
    return run_process({.arguments = {"dpkg-query", "-W", "-f", "${db:Status-Status}", package}})
        .out.starts_with("installed");
  });
  return missing;
}

std::string collect(const Recipe& recipe, const Settings& settings) {
  const fs::path collected = settings.cache / "collected";
  if (std::ranges::all_of(recipe.workloads, [&](const Workload& workload) {
        return is_collected(collected / workload.program, recipe);
      }))
    return "up to date";
  for (const Workload& workload : recipe.workloads)
    check_own_folder(collected / workload.program, program_file_name);
  require_packages(recipe);
  const Workshop workshop(recipe, settings.cache);
  const fs::path scratch = settings.cache / "packages" / recipe.name / "counting";
  const double build_seconds = build_counting(workshop, recipe, settings.plugin, scratch);
  // Whatever the build itself ran is no workload.
  for (const fs::path& counts : files_in(scratch, ".counts")) fs::remove(counts);

  double run_seconds = 0;
  for (const Workload& workload : recipe.workloads) {
    const fs::path staged = scratch / workload.program;
    fs::remove_all(staged);
    fs::create_directories(staged);
    for (int input = 1; input <= input_count; ++input) {
      run_seconds += workshop.run(workload, input).cpu_seconds;
      keep_counts(scratch, staged, input);
    }
    write_file_atomically(staged / program_file_name,
                          stored_text(program_format, {{"package", recipe.package},
                                                       {"family", recipe.family},
                                                       {"area", recipe.area},
                                                       {"language", recipe.language},
                                                       {"recipe", with_flags(recipe.text)}}));
    fs::create_directories(collected);
    fs::remove_all(collected / workload.program);
    fs::rename(staged, collected / workload.program);
  }
  return fmt::format("built in {:.0f} s, ran in {:.1f} s", build_seconds, run_seconds);
}

std::string check(const Recipe& recipe, const Settings& settings) {
  require_packages(recipe);
  const Json plain = outputs_of(recipe, settings.cache, "");
  const Json predicted = outputs_of(recipe, settings.cache, settings.plugin);
  for (const Workload& workload : recipe.workloads)
    if (plain.at("outputs").at(workload.program) != predicted.at("outputs").at(workload.program))
      fail("{} prints something else when built with the plugin", workload.program);
  return fmt::format("same output; built in {:.1f} s without the plugin, {:.1f} s with it",
                     plain.at("build_seconds").get<double>(),
                     predicted.at("build_seconds").get<double>());
}

std::vector<std::string> for_each_recipe(const std::vector<fs::path>& files, unsigned jobs,
                                         const std::function<std::string(const Recipe&)>& task) {
  std::mutex reporting;
  std::size_t done = 0;
  std::vector<std::string> failed;
  for_each_in_parallel(files.size(), jobs, [&](std::size_t i, unsigned) {
    std::string outcome;
    bool broken = false;
    try {
      outcome = task(read_recipe(files[i]));
    } catch (const std::exception& error) {
      outcome = fmt::format("FAILED: {}", error.what());
      broken = true;
    }
    const std::lock_guard lock(reporting);
    if (broken) failed.push_back(files[i].stem());
    inform("[{}/{}] {}: {}\n", ++done, files.size(), files[i].stem().string(), outcome);
  });
  return failed;
}

}  // namespace cyclecast::corpus
