#include <fmt/format.h>
#include <unistd.h>

#include <set>
#include <thread>

#include "branch/corpus/build.h"
#include "cyclecast/front_end.h"
#include "cyclecast/plugin_path.h"
#include "support/error.h"
#include "train/subcommands.h"

namespace cyclecast::tools {
namespace {

/// The version that corpus/tools/cc runs.
constexpr int corpus_llvm = 22;

namespace fs = std::filesystem;
using namespace corpus;

struct CorpusOptions {
  std::vector<std::string> names;
  std::string recipes = corpus_path("recipes");
  std::string cache;
  std::string shard = "1/1";
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  bool install = false;
};

fs::path cache_folder(const CorpusOptions& options) {
  if (!options.cache.empty()) return fs::absolute(options.cache);
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache)
    return fs::absolute(cache) / "cyclecast/corpus";
  if (const char* home = std::getenv("HOME")) return fs::path(home) / ".cache/cyclecast/corpus";
  throw UsageFailure("HOME is not set; name a folder with --cache");
}

std::vector<fs::path> chosen_recipes(const CorpusOptions& options) {
  const Shard shard = parse_shard(options.shard);
  const std::vector<fs::path> all = find_recipes(options.recipes, options.names);
  std::vector<fs::path> chosen;
  for (std::size_t i = shard.index; i < all.size(); i += shard.count) chosen.push_back(all[i]);
  return chosen;
}

void install_needs(const std::vector<fs::path>& files) {
  std::set<std::string> missing;
  for (const fs::path& file : files) {
    try {
      for (const std::string& name : missing_packages(read_recipe(file))) missing.insert(name);
    } catch (const Failure&) {
      continue;  // A broken recipe is reported when its turn comes.
    }
  }
  if (missing.empty()) return;
  inform("Installing Debian packages: {}\n", fmt::join(missing, " "));
  Command command{.arguments = {"apt-get", "install", "-qq", "-y", "--no-install-recommends"},
                  .environment = {{"DEBIAN_FRONTEND", "noninteractive"}}};
  if (geteuid() != 0) command.arguments.insert(command.arguments.begin(), "sudo");
  command.arguments.insert(command.arguments.end(), missing.begin(), missing.end());
  output_of(command);
}

void run_recipes(const CorpusOptions& options, std::string task(const Recipe&, const Settings&)) {
  const std::vector<fs::path> files = chosen_recipes(options);
  const Settings settings{.cache = cache_folder(options), .plugin = plugin_path(corpus_llvm)};
  if (options.install) install_needs(files);
  const std::vector<std::string> failed = for_each_recipe(
      files, options.jobs, [&](const Recipe& recipe) { return task(recipe, settings); });
  if (!failed.empty())
    fail("{} of {} recipes failed: {}", failed.size(), files.size(), fmt::join(failed, " "));
}

void list(const CorpusOptions& options) {
  constexpr const char* row = "{:<16} {:<16} {:<16} {:<16} {:<9} {}\n";
  const std::vector<fs::path> files = chosen_recipes(options);
  fmt::print(row, "program", "recipe", "package", "family", "language", "area");
  for (const fs::path& file : files) {
    const Recipe recipe = read_recipe(file);
    for (const Workload& workload : recipe.workloads)
      fmt::print(row, workload.program, recipe.name, recipe.package, recipe.family, recipe.language,
                 recipe.area);
  }
}

CLI::App& add_command(CLI::App& group, const char* name, const char* summary,
                      CorpusOptions& options) {
  CLI::App& command = *group.add_subcommand(name, summary);
  command.add_option("RECIPE", options.names, "The recipes to use (default: all)");
  command.add_option("--recipes", options.recipes, "A folder of your own recipes")
      ->type_name("DIR");
  command.add_option("--shard", options.shard, "Only every Nth recipe, from the Ith")
      ->type_name("I/N");
  return command;
}

CLI::App& add_build_options(CLI::App& command, CorpusOptions& options) {
  command
      .add_option("--cache", options.cache, "Where to work (default: ~/.cache/cyclecast/corpus)")
      ->type_name("DIR");
  command.add_option("-j,--jobs", options.jobs, "How many recipes to work on at once")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--install", options.install, "Install missing build dependencies with apt-get");
  return command;
}

}  // namespace

void add_corpus_commands(CLI::App& group) {
  const auto options = std::make_shared<CorpusOptions>();
  add_command(group, "list", "List the programs", *options)
      .footer("Example: cyclecast corpus list")
      ->callback([options] { list(*options); });
  add_build_options(
      add_command(group, "build", "Build and run the programs, and count their branches", *options),
      *options)
      .footer(
          "Prints the folder of the collected programs.\n"
          "Example: cyclecast corpus build --install bzip2 lua")
      ->callback([options] {
        run_recipes(*options, collect);
        fmt::print("{}\n", (cache_folder(*options) / "collected").string());
      });
  add_build_options(
      add_command(group, "check", "Check that the plugin changes no program's output", *options),
      *options)
      .footer("Example: cyclecast corpus check --shard 1/4")
      ->callback([options] { run_recipes(*options, check); });
}

}  // namespace cyclecast::tools
