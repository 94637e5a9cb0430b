// The one place where an estimate asks the model: for the cycles of a path.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include "cost/model/cost_model.h"
#include "cost/model/parameters.h"
#include "estimate/paths.h"

namespace cyclecast::estimate {

/// How much of the code's arrangement a cost depends on.
enum class Layout : std::uint8_t {
  ignored,    ///< The path is costed as if its blocks followed each other.
  jumps,      ///< Its taken jumps count.
  addresses,  ///< So does where it lies in the cache lines.
};

/// Costs a path as one block, so that its parts overlap in the pipeline. For one thread at a time.
class PathCoster {
 public:
  explicit PathCoster(const Model& model);

  /// Returns the cycles of one pass, or a message on the instruction that the CPU lacks.
  Result<Prediction, std::string> cost(const Path& path, const flow::Function& function,
                                       Layout layout);
  /// Returns nothing if the model cannot explain the loop.
  std::optional<Explanation> explain(const Path& iteration, const flow::Function& function);
  /// A linear model describes no core, and gets the default one.
  cost::Parameters core() const;

 private:
  Model model_;
  const cost::CostModel& costs_;
  std::unique_ptr<cost::Workspace> workspace_;
};

}  // namespace cyclecast::estimate
