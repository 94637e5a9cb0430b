#include "speedup/variants.h"

#include <fmt/ranges.h>

#include <sstream>

#include "branch/corpus/build.h"
#include "cyclecast/plugin_path.h"
#include "support/files.h"

namespace cyclecast::bench {
namespace {

namespace fs = std::filesystem;
using corpus::Environment;

/// The corpus's collection of the programs, without the counts of the input that is timed.
fs::path profiled_counts(const Subject& subject) {
  corpus::collect(subject.profiled, {subject.cache, tools::plugin_path()});
  const fs::path folder = subject.folder_of({"counts"});
  fs::create_directories(folder);
  for (const corpus::Workload& workload : subject.profiled.workloads)
    for (const fs::path& file :
         fs::directory_iterator(subject.cache / "collected" / workload.program))
      if (!file.string().ends_with(fmt::format(".{}.counts", timed_input)))
        fs::copy(file, folder, fs::copy_options::skip_existing);
  return folder;
}

/// A profile knows a static function by its file's path, and each version has a folder of its own.
const std::string without_folders = " -mllvm -static-func-full-module-prefix=false";

/// Returns the flags that use the profile.
std::string make_profile(const Subject& subject) {
  const corpus::Workshop workshop(subject.profiled, subject.cache);
  const fs::path raw = workshop.work_folder() / "profiles";
  const fs::path merged = subject.folder_of({"merged.profdata"});
  workshop.build({{"CORPUS_FLAGS", "-fprofile-generate=" + raw.string() + without_folders}});
  fs::remove_all(raw);  // Whatever the build itself ran is no workload.
  for (const corpus::Workload& workload : subject.profiled.workloads)
    workshop.run(workload, profiled_input);
  output_of({.arguments = {"llvm-profdata-22", "merge", "-o", merged, raw}});
  return "-fprofile-use=" + merged.string() + without_folders;
}

}  // namespace

Variant variant_named(const std::string& text) {
  const auto with_plugin = [](Environment environment) {
    environment["CORPUS_PLUGIN"] = tools::plugin_path();
    return environment;
  };
  const std::vector<Variant> known = {
      {"plain", ""},
      {"again", "plain"},
      {"plugin", "plain", with_plugin({})},
      {"control", "plain", with_plugin({{"CYCLECAST_SOURCES", "all=llvm,loops=none"}})},
      {"true", "plain", with_plugin({{"CYCLECAST_SOURCES", "all=counts"}})},
      {"pgo", "plain"},
      {"own", "plain", with_plugin({})},
      {"plain-O3", "", {{"CORPUS_FLAGS", "-O3"}}},
      {"plugin-O3", "plain-O3", with_plugin({{"CORPUS_FLAGS", "-O3"}})},
      {"plain-thinlto", "", {{"CORPUS_FLAGS", "-flto=thin"}}},
      {"plugin-thinlto", "plain-thinlto", with_plugin({{"CORPUS_FLAGS", "-flto=thin"}})}};
  if (const auto found = std::ranges::find(known, text, &Variant::name); found != known.end())
    return *found;

  Variant probe{.baseline = "plain"};
  std::istringstream parts(text);
  std::getline(parts, probe.name, ':');
  for (std::string name; std::getline(parts, name, '=');)
    std::getline(parts, probe.environment[name], ':');
  if (probe.environment.empty()) throw UsageFailure(fmt::format("there is no variant '{}'", text));
  probe.environment = with_plugin(probe.environment);
  return probe;
}

corpus::Recipe version_in(const std::string& release, corpus::Recipe recipe) {
  recipe.name += "-" + release;
  recipe.package += "/" + release;
  return recipe;
}

void build(const Subject& subject, const Variant& variant) {
  const fs::path folder = subject.folder_of(variant), stamp = folder / ".made-from";
  Environment environment = variant.environment;
  std::string inputs = subject.recipe.text + fmt::format("{}", environment);
  environment.insert({{"CYCLECAST_COUNTS", profiled_counts(subject)}});
  if (variant.name == "own") {
    environment["CYCLECAST_MODEL"] = subject.folder_of({"own.model"});
    train_once(environment["CYCLECAST_MODEL"], {environment["CYCLECAST_COUNTS"]});
  }
  environment.insert({"CYCLECAST_MODEL", subject.model});
  if (environment.contains("CORPUS_PLUGIN"))
    inputs += read_file(environment["CORPUS_PLUGIN"]) + read_file(environment["CYCLECAST_MODEL"]);
  const std::string made_from = std::to_string(std::hash<std::string>()(inputs));
  if (fs::exists(stamp) && read_file(stamp) == made_from) return;

  // Counts are found by a hash of the module, which holds its path, so all builds share a folder.
  const corpus::Workshop workshop(subject.recipe, subject.cache);
  if (variant.name == "pgo") environment["CORPUS_FLAGS"] = make_profile(subject);
  build_layouts(workshop, environment, folder);
  write_file_atomically(stamp, made_from);
}

}  // namespace cyclecast::bench
