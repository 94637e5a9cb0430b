// How every benchmark builds a third-party program: by its recipe in the corpus. The layout alone
// moves a program's time by several percent, so each build is linked in several.
#pragma once

#include "branch/corpus/workshop.h"

namespace cyclecast::bench {

constexpr int layout_count = 5;

/// A file of the benchmarks, such as "gate/edits.tsv".
std::filesystem::path bench_path(const std::string& name);

/// The corpus's recipe. For "kernels", it is one that builds kernels.c of the benchmark's folder.
corpus::Recipe recipe_for(const std::string& program, const std::string& benchmark);

/// Builds the workshop's recipe, and moves the result to `folder`. The folder's name seeds
/// the layouts, unless the environment has a LAYOUT_SEED. Throws Failure.
void build_layouts(const corpus::Workshop& workshop, corpus::Environment environment,
                   const std::filesystem::path& folder);

/// Puts one layout of each of the build's executables in its place.
void choose_layout(const std::filesystem::path& folder, int layout);

/// The bytes of code in the build's executables.
double code_size(const std::filesystem::path& folder);

/// Runs `cyclecast branches train` with the arguments, unless the model is there.
void train_once(const std::filesystem::path& model, const std::vector<std::string>& arguments);

}  // namespace cyclecast::bench
