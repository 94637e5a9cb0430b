// The interface that every kind of model offers to the API and the tools.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <memory>
#include <optional>
#include <string>

#include "x86/instruction.h"

namespace cyclecast::cost {

class CpuModel;

/// Scratch memory for one prediction at a time. Each kind of model has its own kind.
struct Workspace {
  virtual ~Workspace() = default;
};

/// What to cost.
struct Query {
  /// 1 to max_block_instructions instructions. In a path through a function, the conditional jumps
  /// that are taken have the trait x86::taken.
  x86::Block block;
  Mode mode = Mode::unrolled;  ///< Not `automatic`.
  /// Where the block starts. If that is not known, it is taken to start a cache line.
  std::optional<std::uint64_t> address;
  /// Whether the block is costed as it is timed, with no callers or callees that are costed
  /// separately. A function then pays for a loop that sets its arguments and calls it, and each
  /// call in the block pays for its callee's return.
  bool stands_alone = true;
};

/// Whose costs a model holds and where they come from, as reports print it.
struct Identity {
  std::string cpu;
  std::string source;
  std::string note;
  /// For a shipped model, the kind of timings that it was validated against.
  std::string_view check;
  /// For a shipped model, the microcode that it assumes, if updates change the costs.
  std::string_view microcode;
};

/// Once it is shared, a model does not change.
class CostModel {
 public:
  virtual ~CostModel() = default;

  /// It serves any model of the same kind. Its pages are not touched until a block needs them.
  virtual std::unique_ptr<Workspace> new_workspace() const = 0;

  /// The fast answer.
  virtual Result<Prediction> predict(const Query& query, Workspace& workspace) const noexcept = 0;

  /// The best answer. Only a model that describes a core has a better one than `predict`.
  virtual Result<Prediction> simulate(const Query& query, Workspace& workspace) const noexcept {
    return predict(query, workspace);
  }

  /// Whether `simulate` runs the simulator, rather than falling back to `predict`.
  virtual bool simulates() const noexcept { return false; }

  /// See Predictor::search_cost. A model that is a sum already responds to every edit.
  virtual Result<float> search_cost(const Query& query, Workspace& workspace) const noexcept {
    const Result<Prediction> prediction = predict(query, workspace);
    return prediction ? Result<float>(prediction->cycles) : prediction.error();
  }

  /// Where the form's cost comes from.
  virtual Layer layer_of(x86::FormId /*form*/) const noexcept { return Layer::fitted; }

  /// The hardware behind the answers, which an explanation needs. It is null for a model that
  /// describes none, such as a linear one.
  virtual const CpuModel* hardware() const noexcept { return nullptr; }

  Identity identity;
};

/// How the project's own code goes between a public Model and what it holds.
struct ModelAccess {
  static Model wrap(std::shared_ptr<const CostModel> costs) noexcept {
    return Model(std::move(costs));
  }
  static const CostModel& costs(const Model& model) noexcept { return *model.costs_; }
};

}  // namespace cyclecast::cost
