// Builds one recipe and runs its workloads, all inside the cache folder:
//   inputs/N/                the workloads' input files
//   packages/NAME/configured the source after the recipe's `configure`
//   packages/NAME/work       a copy of it, where every build and run takes place
//   packages/NAME/log        what the last step that failed printed
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "branch/corpus/recipe.h"
#include "support/process/process.h"

namespace cyclecast::corpus {

using Environment = std::map<std::string, std::string>;

/// Every step throws Failure with the end of its log.
class Workshop {
 public:
  /// Fetches and configures the package unless that is done. `recipe` must outlive this.
  Workshop(const Recipe& recipe, const std::filesystem::path& cache);

  /// Builds from a clean tree, with `environment` for corpus/tools/cc. Returns the CPU seconds.
  double build(const Environment& environment) const;

  /// The source that each build starts from.
  std::filesystem::path configured_folder() const { return folder_ / "configured"; }
  /// Where builds and runs take place. Each build empties it.
  std::filesystem::path work_folder() const { return folder_ / "work"; }

  /// Runs a workload, after making the input files if it needs them: on the last build, or on one
  /// that was moved to `moved_to`.
  ProcessResult run(const Workload& workload, int input,
                    const std::filesystem::path& moved_to = {}) const;

 private:
  void configure() const;
  ProcessResult run_step(const std::string& step, const std::string& script,
                         Environment environment, const std::filesystem::path& moved_to = {}) const;

  const Recipe& recipe_;
  std::filesystem::path cache_;
  std::filesystem::path folder_;
};

}  // namespace cyclecast::corpus
