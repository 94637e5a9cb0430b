// The C++ API of include/cyclecast/cyclecast.hpp.
#include <cyclecast/cyclecast.hpp>

#include <cmath>

#include "cost/bounds/steps.h"
#include "cost/explain/explanation.h"
#include "cost/linear/load_model.h"
#include "cost/model/registry.h"
#include "support/error.h"
#include "x86/decoder.h"

namespace cyclecast {
namespace {

template <class Load>
Result<Model, std::string> model_or_message(Load load) {
  try {
    return cost::ModelAccess::wrap(load());
  } catch (const std::exception& error) {
    return std::string(error.what());
  }
}

/// Calls `ask(instructions, mode)` if the block has a size that the models take.
template <class Ask>
auto with_checked(std::span<const Instruction> block, Mode mode, Ask ask) noexcept
    -> decltype(ask(x86::Block(), mode)) {
  if (block.empty()) return Error{Status::empty_block};
  if (block.size() > max_block_instructions) {
    Error error{Status::block_too_long};
    for (const Instruction& instruction : block.first(max_block_instructions))
      error.offset += length_of(instruction);
    return error;
  }
  const x86::Block instructions = x86::unwrap(block);
  return ask(instructions, mode == Mode::automatic ? x86::mode_of(instructions) : mode);
}

const cost::CpuModel& hardware_of(const Model& model, std::string_view purpose) {
  const cost::CpuModel* cpu = cost::ModelAccess::costs(model).hardware();
  if (!cpu) fail("a linear model describes no hardware, so it cannot {}", purpose);
  return *cpu;
}

}  // namespace

Result<Model, std::string> Model::for_cpu(std::string_view name) {
  return model_or_message(
      [&] { return std::make_shared<cost::CpuModel>(cost::model_for_cpu(name)); });
}

Result<Model, std::string> Model::load(const std::string& path) {
  return model_or_message([&] { return cost::load_model(path); });
}

Model::Model(std::shared_ptr<const cost::CostModel> costs) noexcept : costs_(std::move(costs)) {}
const std::string& Model::cpu() const noexcept { return costs_->identity.cpu; }
const std::string& Model::source() const noexcept { return costs_->identity.source; }
const std::string& Model::note() const noexcept { return costs_->identity.note; }
bool Model::simulates() const noexcept { return costs_->simulates(); }

Result<Model, std::string> Model::with_load_latency(float cycles) const {
  return model_or_message([&] {
    constexpr float most_cycles = 10'000;
    if (std::isnan(cycles) || cycles < 1 || cycles > most_cycles)
      fail("a load's latency must be from 1 to {} cycles, not {}", most_cycles, cycles);
    auto slower = std::make_shared<cost::CpuModel>(hardware_of(*this, "assume a load's latency"));
    slower->assume_load_latency(cycles);
    slower->identity.source += fmt::format(", with loads of {} cycles", cycles);
    return slower;
  });
}

Layer Model::layer_of(const Instruction& instruction) const noexcept {
  return costs_->layer_of(x86::unwrap({&instruction, 1}).front().form);
}

struct Predictor::State {
  explicit State(Model shared)
      : model(std::move(shared)), workspace(cost::ModelAccess::costs(model).new_workspace()) {}

  Model model;
  x86::Decoder decoder;
  std::unique_ptr<cost::Workspace> workspace;
  std::array<Instruction, max_block_instructions> block;
};

Predictor::Predictor(Model model) : state_(std::make_unique<State>(std::move(model))) {}
Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;
Predictor::~Predictor() = default;

const Model& Predictor::model() const noexcept { return state_->model; }

Result<Prediction> Predictor::predict(std::span<const std::uint8_t> code, Mode mode) noexcept {
  const Result<std::size_t> count = decode(code, state_->block);
  if (!count) return count.error();
  return predict(std::span(state_->block).first(*count), mode);
}

Result<Prediction> Predictor::predict(std::span<const Instruction> block, Mode mode) noexcept {
  return with_checked(block, mode, [&](x86::Block instructions, Mode known) {
    return cost::ModelAccess::costs(state_->model)
        .predict({instructions, known}, *state_->workspace);
  });
}

Result<Prediction> Predictor::simulate(std::span<const std::uint8_t> code, Mode mode) noexcept {
  const Result<std::size_t> count = decode(code, state_->block);
  if (!count) return count.error();
  return simulate(std::span(state_->block).first(*count), mode);
}

Result<Prediction> Predictor::simulate(std::span<const Instruction> block, Mode mode) noexcept {
  return with_checked(block, mode, [&](x86::Block instructions, Mode known) {
    return cost::ModelAccess::costs(state_->model)
        .simulate({instructions, known}, *state_->workspace);
  });
}

Result<float> Predictor::search_cost(std::span<const std::uint8_t> code, Mode mode) noexcept {
  const Result<std::size_t> count = decode(code, state_->block);
  if (!count) return count.error();
  return search_cost(std::span(state_->block).first(*count), mode);
}

Result<float> Predictor::search_cost(std::span<const Instruction> block, Mode mode) noexcept {
  return with_checked(block, mode, [&](x86::Block instructions, Mode known) {
    return cost::ModelAccess::costs(state_->model)
        .search_cost({instructions, known}, *state_->workspace);
  });
}

Result<Explanation, std::string> Predictor::explain(std::span<const std::uint8_t> code,
                                                    const ExplainOptions& options) try {
  const cost::CpuModel& cpu = hardware_of(model(), "explain its answers");
  const Result<Prediction> prediction = predict(code, options.mode);
  if (!prediction) return describe(prediction.error(), code, model());
  ExplainOptions resolved = options;
  resolved.mode = prediction->mode;
  return cost::explain(code, *state_->decoder.decode(code), cpu, resolved, *state_->workspace);
} catch (const Failure& failure) {
  return std::string(failure.what());
}

void Predictor::predict_batch(std::span<const std::span<const std::uint8_t>> blocks,
                              std::span<Result<Prediction>> results) noexcept {
  for (std::size_t i = 0; i < std::min(blocks.size(), results.size()); ++i)
    results[i] = predict(blocks[i]);
}

Result<std::size_t> Predictor::decode(std::span<const std::uint8_t> code,
                                      std::span<Instruction> block) noexcept {
  return state_->decoder.decode(code,
                                {reinterpret_cast<x86::Instruction*>(block.data()), block.size()});
}

std::size_t length_of(const Instruction& instruction) noexcept {
  return x86::unwrap({&instruction, 1}).front().length;
}

std::vector<std::string> cpu_names() {
  std::vector<std::string> names;
  for (const cost::Identity& identity : cost::known_cpus()) names.push_back(identity.cpu);
  return names;
}

}  // namespace cyclecast
