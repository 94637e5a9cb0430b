#include "gnn/training.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/optim/adamw.h>
#include <torch/serialize/archive.h>

#include <filesystem>
#include <sstream>

#include "gnn/network.h"
#include "support/error.h"
#include "support/fields.h"
#include "support/files.h"
#include "support/progress.h"

namespace cyclecast::gnn {
namespace {

using branches::BranchTable;

std::string parameter_bytes(const Network& network) {
  std::string bytes;
  for (const at::Tensor& tensor : network.parameters())
    bytes.append(static_cast<const char*>(tensor.data_ptr()), tensor.nbytes());
  return bytes;
}

/// Takes them off the front of `bytes`.
void take_parameters(std::string_view& bytes, const Network& network) {
  for (const at::Tensor& tensor : network.parameters()) {
    if (bytes.size() < tensor.nbytes()) fail("it is cut off");
    bytes.remove_prefix(bytes.copy(static_cast<char*>(tensor.data_ptr()), tensor.nbytes()));
  }
}

class Training {
 public:
  Training(const BranchTable& table, const learn::Parameters& parameters, bool with_features)
      : encoding_(Encoding::of(table, with_features)),
        batches_(table, encoding_),
        network_(encoding_),
        average_(encoding_),
        optimizer_(network_.parameters(),
                   torch::optim::AdamWOptions(branches::positive_parameter(parameters, "eta"))
                       .weight_decay(branches::positive_parameter(parameters, "weight_decay"))) {
    std::string inputs(table.values.begin(), table.values.end());
    for (const branches::BranchRecord& record : table.records)
      inputs += fmt::format("{} {} {},", record.node, record.left_count, record.right_count);
    inputs +=
        parameters.at("eta") + parameters.at("weight_decay") + nlohmann::json(encoding_).dump();
    fingerprint_ = std::hash<std::string>()(inputs);
  }

  int steps_done() const { return steps_done_; }

  void step() {
    const Batch batch = batches_.draw(steps_done_++);
    optimizer_.zero_grad();
    at::binary_cross_entropy_with_logits(network_.forward(batch), at::tensor(batch.left_shares))
        .backward();
    optimizer_.step();
    // Each step is noisy, so the model is a moving average over about the last tenth of them.
    const at::NoGradGuard no_gradients;
    for (std::size_t i = 0; i < network_.parameters().size(); ++i)
      average_.parameters()[i].lerp_(network_.parameters()[i], 10.0 / (9 + steps_done_));
  }

  std::string payload() const {
    return nlohmann::json(encoding_).dump() + '\n' + parameter_bytes(average_);
  }

  /// A line of JSON, the network's parameters, their average, and the optimizer's state.
  std::string checkpoint() const {
    torch::serialize::OutputArchive archive;
    optimizer_.save(archive);
    std::ostringstream state;
    archive.save_to(state);
    return Json{{"fingerprint", fingerprint_}, {"steps", steps_done_}}.dump() + '\n' +
           parameter_bytes(network_) + parameter_bytes(average_) + state.str();
  }

  /// Does nothing unless the checkpoint is of this very training, and not past `last_step`.
  void resume(std::string_view bytes, int last_step) {
    const Json header = Json::parse(take_field(bytes, '\n'));
    if (header.at("fingerprint") != fingerprint_ || header.at("steps") > last_step) return;
    take_parameters(bytes, network_);
    take_parameters(bytes, average_);
    torch::serialize::InputArchive archive;
    archive.load_from(bytes.data(), bytes.size());
    optimizer_.load(archive);
    steps_done_ = header.at("steps");
    inform("Resuming after step {}.\n", steps_done_);
  }

 private:
  Encoding encoding_;
  Batches batches_;
  Network network_, average_;
  torch::optim::AdamW optimizer_;
  std::size_t fingerprint_ = 0;
  int steps_done_ = 0;
};

template <bool WithFeatures>
branches::Fitted fit(const BranchTable& table, const learn::Parameters& parameters,
                     const branches::FitOptions& options) {
  // The matrices are too small to share out, and one thread makes the result repeatable.
  at::set_num_threads(1);
  constexpr int checkpoint_interval = 100;
  const int steps = branches::positive_parameter(parameters, "rounds");
  Training training(table, parameters, WithFeatures);
  try {
    if (std::filesystem::exists(options.checkpoint))
      training.resume(read_file(options.checkpoint), steps);
  } catch (const std::exception&) {
    fail("{}: damaged checkpoint; delete it to start again", options.checkpoint);
  }
  Progress progress("Training", steps - training.steps_done());
  while (training.steps_done() < steps) {
    training.step();
    if (options.show_progress) progress.advance();
    if (!options.checkpoint.empty() && training.steps_done() % checkpoint_interval == 0)
      write_file_atomically(options.checkpoint, training.checkpoint());
  }
  return {training.payload()};
}

branches::Predictions predict(const Network& network, const Encoding& encoding,
                              const BranchTable& table) {
  at::set_num_threads(1);
  const at::NoGradGuard no_gradients;
  constexpr std::size_t batch_size = 256;
  branches::Predictions predictions(table.records.size());
  const Batches batches(table, encoding);
  for (const std::vector<std::size_t>& program : batches.branches_by_program()) {
    for (std::size_t first = 0; first < program.size(); first += batch_size) {
      const auto records =
          std::span(program).subspan(first, std::min(batch_size, program.size() - first));
      const at::Tensor left = network.forward(batches.of(records)).sigmoid();
      for (std::size_t i = 0; i < records.size(); ++i)
        predictions[records[i]] = left.data_ptr<float>()[i];
    }
  }
  return predictions;
}

branches::BranchPredictor load(std::string_view payload, std::size_t feature_count) {
  const Encoding encoding = nlohmann::json::parse(take_field(payload, '\n'));
  if (encoding.means.size() != feature_count || encoding.deviations.size() != feature_count)
    fail("its number of features is wrong");
  const Network network(encoding);
  take_parameters(payload, network);
  if (!payload.empty()) fail("its size is wrong");
  return
      [network, encoding](const BranchTable& table) { return predict(network, encoding, table); };
}

}  // namespace

std::vector<branches::Kind> graph_kinds() {
  const learn::Parameters defaults = {
      {"rounds", "2000"}, {"eta", "0.001"}, {"weight_decay", "0.01"}};
  return {{.name = "gnn",
           .defaults = defaults,
           .reads_features = false,
           .fit = fit<false>,
           .load = load},
          {.name = "gnn-features", .defaults = defaults, .fit = fit<true>, .load = load}};
}

}  // namespace cyclecast::gnn
