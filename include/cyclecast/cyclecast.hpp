// cyclecast's C++ API: the cycles of x86-64 code, without running it.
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
  /// By LLVM's name of the CPU; "native" or "" is the host. The user's calibration for that CPU
  /// comes first, then the shipped model of its core. The error is a whole message.
  static Result<Model, std::string> for_cpu(std::string_view name);
  /// From a file that `calibrate` or `blocks train` wrote.
  static Result<Model, std::string> load(const std::string& path);

  const std::string& cpu() const noexcept;
  /// "calibrated here", "shipped from measurements", "LLVM's tables, not calibrated" or,
  /// for another file, how it was made.
  const std::string& source() const noexcept;
  /// What else to know, such as that the costs are borrowed from another core. May be empty.
  const std::string& note() const noexcept;

  /// If not, `Predictor::simulate` gives the fast answer: a linear model describes no core, and one
  /// from before the simulator may hold a network that was fitted in its place.
  bool simulates() const noexcept;

  /// Where the instruction's cost comes from.
  Layer layer_of(const Instruction& instruction) const noexcept;

  /// What if the data is not in L1: a copy in which a plain load takes this many cycles.
  Result<Model, std::string> with_load_latency(float cycles) const;

 private:
  friend struct cost::ModelAccess;
  explicit Model(std::shared_ptr<const cost::CostModel> costs) noexcept;

  std::shared_ptr<const cost::CostModel> costs_;
};

/// Predicts with one model, on one thread at a time. It owns all the memory that it will need,
/// most of it untouched until a long block comes, so no later call but `explain` allocates.
class Predictor {
 public:
  explicit Predictor(Model model);
  Predictor(Predictor&&) noexcept;
  Predictor& operator=(Predictor&&) noexcept;
  ~Predictor();

  const Model& model() const noexcept;

  /// The fast model's answer.
  Result<Prediction> predict(std::span<const std::uint8_t> code,
                             Mode mode = Mode::automatic) noexcept;

  /// A search that edits a loop should pass Mode::loop: the jump's distance goes stale.
  Result<Prediction> predict(std::span<const Instruction> block,
                             Mode mode = Mode::automatic) noexcept;

  /// The simulator's answer, which is more accurate and takes about a hundred times as long.
  Result<Prediction> simulate(std::span<const std::uint8_t> code,
                              Mode mode = Mode::automatic) noexcept;
  Result<Prediction> simulate(std::span<const Instruction> block,
                              Mode mode = Mode::automatic) noexcept;

  /// One result for each block; `results` must be as long as `blocks`.
  void predict_batch(std::span<const std::span<const std::uint8_t>> blocks,
                     std::span<Result<Prediction>> results) noexcept;

  /// A cost for a search to minimise. It is a little above the predicted cycles, and unlike them it
  /// moves with an edit that leaves the largest bound alone. Report cycles, and compare by this.
  Result<float> search_cost(std::span<const std::uint8_t> code,
                            Mode mode = Mode::automatic) noexcept;
  Result<float> search_cost(std::span<const Instruction> block,
                            Mode mode = Mode::automatic) noexcept;

  /// The error is a whole message. A linear model cannot explain its answers.
  Result<Explanation, std::string> explain(std::span<const std::uint8_t> code,
                                           const ExplainOptions& options = {});

  /// Decodes all of `code` into `block` and returns the number of instructions.
  Result<std::size_t> decode(std::span<const std::uint8_t> code,
                             std::span<Instruction> block) noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// In bytes.
std::size_t length_of(const Instruction& instruction) noexcept;

/// The names that Model::for_cpu knows.
std::vector<std::string> cpu_names();

/// A message with the place and the cause. `code` is what `error` is about.
std::string describe(const Error& error, std::span<const std::uint8_t> code, const Model& model);

/// The results are string literals.
const char* to_string(Status status) noexcept;
const char* to_string(Layer layer) noexcept;
const char* to_string(Mode mode) noexcept;
const char* to_string(Bottleneck bottleneck) noexcept;

}  // namespace cyclecast
