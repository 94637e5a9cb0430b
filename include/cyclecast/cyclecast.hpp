// cyclecast's C++ API: predicts the cycles of x86-64 code without running it.
//
//   const auto model = cyclecast::Model::for_cpu("skylake");
//   cyclecast::Predictor predictor(*model);
//   const auto prediction = predictor.predict(bytes);
//   if (prediction) use(prediction->cycles);
#pragma once

#include <cyclecast/analysis.hpp>
#include <cyclecast/types.hpp>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

namespace cost {
class CostModel;
struct ModelAccess;
}  // namespace cost

/// The costs of one CPU. It is immutable, cheap to copy, and may be shared between threads.
class Model {
 public:
  /// Takes LLVM's name for a CPU; "native" or "" means the host. Returns the user's calibration
  /// for that CPU if there is one, else the shipped model. An error is a printable message.
  static Result<Model, std::string> for_cpu(std::string_view name);
  /// Loads a file that `calibrate` or `blocks train` wrote.
  static Result<Model, std::string> load(const std::string& path);

  const std::string& cpu() const noexcept;
  /// "calibrated here", "shipped from measurements", "LLVM's tables, not calibrated" or,
  /// for another file, how it was made.
  const std::string& source() const noexcept;
  /// A caveat, such as that the costs are borrowed from another core. May be empty.
  const std::string& note() const noexcept;

  /// Whether the model supports the simulator. Linear models and some files that predate the
  /// simulator do not, and `Predictor::simulate` then returns the same as `predict`.
  bool simulates() const noexcept;

  /// Where the instruction's cost comes from.
  Layer layer_of(const Instruction& instruction) const noexcept;

  /// Returns a copy in which a plain load takes `cycles`, to see the effect of missing L1.
  Result<Model, std::string> with_load_latency(float cycles) const;

 private:
  friend struct cost::ModelAccess;
  explicit Model(std::shared_ptr<const cost::CostModel> costs) noexcept;

  std::shared_ptr<const cost::CostModel> costs_;
};

/// Predicts with one model, on one thread at a time. The constructor reserves all working memory
/// (most of which only long blocks touch), so `explain` is the only call that allocates.
class Predictor {
 public:
  explicit Predictor(Model model);
  Predictor(Predictor&&) noexcept;
  Predictor& operator=(Predictor&&) noexcept;
  ~Predictor();

  const Model& model() const noexcept;

  /// Predicts with the fast model.
  Result<Prediction> predict(std::span<const std::uint8_t> code,
                             Mode mode = Mode::automatic) noexcept;

  /// A search that edits a loop should pass Mode::loop, since edits invalidate the jump's offset.
  Result<Prediction> predict(std::span<const Instruction> block,
                             Mode mode = Mode::automatic) noexcept;

  /// Predicts with the simulator, which is more accurate and much slower than `predict`.
  Result<Prediction> simulate(std::span<const std::uint8_t> code,
                              Mode mode = Mode::automatic) noexcept;
  Result<Prediction> simulate(std::span<const Instruction> block,
                              Mode mode = Mode::automatic) noexcept;

  /// One result for each block; `results` must be as long as `blocks`.
  void predict_batch(std::span<const std::span<const std::uint8_t>> blocks,
                     std::span<Result<Prediction>> results) noexcept;

  /// A cost for a search to minimise. It is slightly above the predicted cycles. Unlike them, it
  /// also changes when an edit does not touch the bottleneck. Use it only to compare candidates.
  Result<float> search_cost(std::span<const std::uint8_t> code,
                            Mode mode = Mode::automatic) noexcept;
  Result<float> search_cost(std::span<const Instruction> block,
                            Mode mode = Mode::automatic) noexcept;

  /// Explains the simulator's prediction. Fails with a printable message, as for a linear model.
  Result<Explanation, std::string> explain(std::span<const std::uint8_t> code,
                                           const ExplainOptions& options = {});

  /// Decodes all of `code` into `block` and returns the number of instructions.
  Result<std::size_t> decode(std::span<const std::uint8_t> code,
                             std::span<Instruction> block) noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The instruction's length in bytes.
std::size_t length_of(const Instruction& instruction) noexcept;

/// The names that Model::for_cpu knows.
std::vector<std::string> cpu_names();

/// A message that gives the place and cause of `error`. `code` is the block that failed.
std::string describe(const Error& error, std::span<const std::uint8_t> code, const Model& model);

/// The results are string literals.
const char* to_string(Status status) noexcept;
const char* to_string(Layer layer) noexcept;
const char* to_string(Mode mode) noexcept;
const char* to_string(Bottleneck bottleneck) noexcept;

}  // namespace cyclecast
