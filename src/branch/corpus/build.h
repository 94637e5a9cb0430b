// The two things done with a recipe, and the loop that does one of them for many.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "branch/corpus/recipe.h"

namespace cyclecast::corpus {

struct Settings {
  std::filesystem::path cache;  ///< Absolute.
  std::filesystem::path plugin;
};

/// Builds the recipe with counters, runs its workloads and leaves a collected folder for each
/// program in CACHE/collected. Does nothing if this recipe's are there. Returns a line for the
/// user, and throws Failure.
std::string collect(const Recipe& recipe, const Settings& settings);

/// Builds the recipe without the plugin and with it, and throws Failure if any output differs.
/// A build is reused while the recipe and the plugin stay the same.
std::string check(const Recipe& recipe, const Settings& settings);

/// Runs `task` on the recipes, `jobs` at a time, and reports each on standard error. A failure
/// does not stop the others. Returns the names of those that failed.
std::vector<std::string> for_each_recipe(const std::vector<std::filesystem::path>& files,
                                         unsigned jobs,
                                         const std::function<std::string(const Recipe&)>& task);

/// Those of the recipe's build dependencies that are not installed.
std::vector<std::string> missing_packages(const Recipe& recipe);

}  // namespace cyclecast::corpus
