#pragma once

#include <cyclecast/cyclecast.hpp>

#include <list>
#include <mutex>

namespace cyclecast::python {

/// A model with a predictor for each thread that is using it. A predictor serves one thread at a
/// time and is too expensive to make for each call.
class PredictorPool {
 public:
  explicit PredictorPool(Model model) : model_(std::move(model)) {}

  const Model& model() const { return model_; }

  /// Returns `use(predictor)`.
  template <class Use>
  auto with_predictor(Use use) {
    std::list<Predictor> mine;
    move_one(idle_, mine);
    if (mine.empty()) mine.emplace_back(model_);
    auto result = use(mine.front());
    move_one(mine, idle_);
    return result;
  }

 private:
  void move_one(std::list<Predictor>& from, std::list<Predictor>& to) {
    const std::lock_guard lock(mutex_);
    if (!from.empty()) to.splice(to.begin(), from, from.begin());
  }

  Model model_;
  std::mutex mutex_;
  std::list<Predictor> idle_;
};

}  // namespace cyclecast::python
