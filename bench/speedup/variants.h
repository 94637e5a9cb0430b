// The ways to build a program that the benchmark compares.
#pragma once

#include "programs/race.h"

namespace cyclecast::bench {

/// Where the plugin's model comes from.
enum class Model : std::uint8_t { general, own_counts, own_profile };

struct Variant {
  std::string name;
  std::string baseline;  ///< The variant that it is compared with, if any.
  corpus::Environment environment;
  Model model = Model::general;
  bool uses_profile = false;
  bool knows_calls = false;  ///< It gets each function's true hotness from true_calls.cpp.

  bool uses_plugin() const { return environment.contains("CORPUS_PLUGIN"); }
};

/// One of those in docs/results.md, or NAME:VARIABLE=VALUE:… for the plugin with those
/// variables set. Throws UsageFailure.
Variant variant_named(const std::string& text);

struct Subject {
  corpus::Recipe recipe;
  corpus::Recipe profiled;  ///< It gives the counts and profiles: the same, or an earlier version.
  std::filesystem::path cache;
  std::filesystem::path model;  ///< The general model, trained without the program's family.
  /// Its layouts differ only in their padding. Shuffling a large program's functions would slow it,
  /// and so flatter the variants that order them.
  bool keeps_order = false;

  std::filesystem::path folder_of(const Variant& variant) const {
    return cache / "speedup" / recipe.name / variant.name;
  }
};

/// Returns the recipe for the package as another release of Debian has it.
corpus::Recipe version_in(const std::string& release, corpus::Recipe recipe);

/// Leaves the build in its folder, unless the same build is there. Throws Failure.
void build(const Subject& subject, const Variant& variant);

}  // namespace cyclecast::bench
