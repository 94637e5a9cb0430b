// The ways to build a program that the benchmark compares.
#pragma once

#include "training/corpus/workshop.h"

namespace cyclecast::bench {

constexpr int layout_count = 5;
/// Counts, profiles and the program's own model come from one input, and times from the other.
constexpr int profiled_input = 1, timed_input = 2;

struct Variant {
  std::string name;
  std::string baseline;  ///< The variant that it is compared with, if any.
  corpus::Environment environment;
};

/// One of those in docs/results.md, or NAME:VARIABLE=VALUE:… for the plugin with those
/// variables set. Throws UsageFailure.
Variant variant_named(const std::string& text);

struct Subject {
  corpus::Recipe recipe;
  corpus::Recipe profiled;  ///< It gives the counts and profiles: the same, or an earlier version.
  std::filesystem::path cache;
  std::filesystem::path model;  ///< Trained without its family.

  std::filesystem::path folder_of(const Variant& variant) const {
    return cache / "speedup" / recipe.name / variant.name;
  }
};

/// Returns the recipe for the package as another release of Debian has it.
corpus::Recipe version_in(const std::string& release, corpus::Recipe recipe);

/// Leaves the build in its folder, unless the same build is there. Throws Failure.
void build(const Subject& subject, const Variant& variant);

/// Puts one layout of each of the build's executables in its place.
void choose_layout(const std::filesystem::path& folder, int layout);

/// The bytes of code in the build's executables.
double code_size(const std::filesystem::path& folder);

/// Runs `cyclecast branches train` with the arguments, unless the model is there.
void train_once(const std::filesystem::path& model, const std::vector<std::string>& arguments);

}  // namespace cyclecast::bench
