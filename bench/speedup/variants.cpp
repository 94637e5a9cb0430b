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

/// Makes the profile unless it is there. In the flags `generate`, {} stands for a folder.
fs::path profile_of(const Subject& subject, const std::string& name, const std::string& generate) {
  const fs::path merged = subject.folder_of({name + ".profdata"});
  if (!fs::exists(merged)) {
    const corpus::Workshop workshop(subject.profiled, subject.cache);
    const fs::path raw = workshop.work_folder() / "profiles";
    workshop.build(
        {{"CORPUS_FLAGS", fmt::format(fmt::runtime(generate), raw.string()) + without_folders}});
    fs::remove_all(raw);  // Whatever the build itself ran is no workload.
    for (const corpus::Workload& workload : subject.profiled.workloads)
      workshop.run(workload, profiled_input);
    fs::create_directories(merged.parent_path());
    output_of({.arguments = {"llvm-profdata-22", "merge", "-o", merged, raw}});
  }
  return merged;
}

std::string profile_flags(const Subject& subject) {
  return "-fprofile-use=" + profile_of(subject, "merged", "-fprofile-generate={}").string() +
         without_folders;
}

/// The modules of the profiled version with the profile applied, as `branches learn --profile`
/// collects them.
fs::path profiled_modules(const Subject& subject) {
  const fs::path folder = subject.folder_of({"modules"});
  const Environment environment = {{"CORPUS_FLAGS", profile_flags(subject)},
                                   {"CORPUS_PLUGIN", tools::plugin_path()},
                                   {"CYCLECAST_COLLECT", folder},
                                   {"CYCLECAST_COLLECT_UNOPTIMIZED", "1"}};
  fs::remove_all(folder);
  corpus::Workshop(subject.profiled, subject.cache).build(environment);
  return folder;
}

fs::path model_for(const Subject& subject, const Variant& variant) {
  if (variant.model == Model::general) return subject.model;
  const fs::path model = subject.folder_of({variant.name + ".model"});
  if (!fs::exists(model))
    train_once(model, {variant.model == Model::own_counts ? profiled_counts(subject)
                                                          : profiled_modules(subject)});
  return model;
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
      {"large", "plain", with_plugin({{"CYCLECAST_LARGE", "1"}})},
      {"control", "plain", with_plugin({{"CYCLECAST_SOURCES", "all=llvm,loops=none"}})},
      {"true", "plain", with_plugin({{"CYCLECAST_SOURCES", "all=counts"}})},
      {"own", "plain", with_plugin({}), Model::own_counts},
      {.name = "pgo", .baseline = "plain", .uses_profile = true},
      {"repaired", "plain", with_plugin({}), Model::general, /*uses_profile=*/true},
      {"repaired-own", "plain", with_plugin({}), Model::own_profile, /*uses_profile=*/true},
      {.name = "calls", .baseline = "plain", .environment = with_plugin({}), .knows_calls = true},
      {.name = "calls-split",
       .baseline = "plain",
       .environment = with_plugin({{"CORPUS_FLAGS", "-fsplit-machine-functions"}}),
       .knows_calls = true},
      {"plain-O3", "", {{"CORPUS_FLAGS", "-O3"}}},
      {"plugin-O3", "plain-O3", with_plugin({{"CORPUS_FLAGS", "-O3"}})},
      {"large-O3", "plain-O3", with_plugin({{"CORPUS_FLAGS", "-O3"}, {"CYCLECAST_LARGE", "1"}})},
      {"plain-thinlto", "", {{"CORPUS_FLAGS", "-flto=thin"}}},
      {"plugin-thinlto", "plain-thinlto", with_plugin({{"CORPUS_FLAGS", "-flto=thin"}})},
      {.name = "calls-thinlto",
       .baseline = "plain-thinlto",
       .environment = with_plugin({{"CORPUS_FLAGS", "-flto=thin"}}),
       .knows_calls = true}};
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
  if (subject.keeps_order) environment["KEEP_ORDER"] = "1";
  if (variant.knows_calls) {
    // The front end's counts do not depend on optimization, so the quickest build will do.
    environment["TRUE_CALLS"] =
        profile_of(subject, "calls", "-O0 -fprofile-instr-generate={}/%m.profraw");
    environment["CORPUS_FLAGS"] +=
        " -fpass-plugin=" + (program_folder() / "../lib/libbench-true-calls.so").string();
  }
  std::string inputs = subject.recipe.text + fmt::format("{}", environment);
  if (variant.uses_profile) {
    environment["CORPUS_FLAGS"] = profile_flags(subject);
    inputs += read_file(subject.folder_of({"merged.profdata"}));
  }
  if (variant.uses_plugin()) {
    environment.insert({"CYCLECAST_MODEL", model_for(subject, variant)});
    inputs += read_file(environment["CORPUS_PLUGIN"]) + read_file(environment["CYCLECAST_MODEL"]);
    if (environment["CYCLECAST_SOURCES"].find("counts") != std::string::npos)
      environment.insert({"CYCLECAST_COUNTS", profiled_counts(subject)});
  }
  const std::string made_from = std::to_string(std::hash<std::string>()(inputs));
  if (fs::exists(stamp) && read_file(stamp) == made_from) return;

  // Counts are found by a hash of the module, which holds its path, so all builds share a folder.
  const corpus::Workshop workshop(subject.recipe, subject.cache);
  // Where two variants have the same code, the same seeds give them the same layouts.
  if (variant.name != "again") environment["LAYOUT_SEED"] = "1";
  build_layouts(workshop, environment, folder);
  write_file_atomically(stamp, made_from);
}

}  // namespace cyclecast::bench
