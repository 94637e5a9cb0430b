// The C API of include/cyclecast/cyclecast.h, as a thin layer over the C++ one.
#include "api/c_handles.h"

using namespace cyclecast;

static_assert(sizeof(cyclecast_instruction) == sizeof(Instruction));
static_assert(CYCLECAST_MAX_BLOCK_INSTRUCTIONS == max_block_instructions);
static_assert(CYCLECAST_NO_SUCH_INDEX == static_cast<int>(Status::no_such_index));
static_assert(CYCLECAST_CALL == static_cast<int>(Mode::call));

cyclecast_prediction cyclecast::to_c(const Result<Prediction>& result) noexcept {
  if (!result)
    return {.status = static_cast<cyclecast_status>(result.error().status),
            .offset = result.error().offset,
            .bottleneck = ""};
  return {.status = CYCLECAST_OK,
          .cycles = result->cycles,
          .latency = result->latency,
          .bottleneck = to_string(result->bottleneck),
          .mode = static_cast<cyclecast_mode>(result->mode),
          .has_placeholder = result->has_placeholder};
}

namespace {

constexpr cyclecast_prediction null_prediction = {.status = CYCLECAST_NULL_ARGUMENT,
                                                  .bottleneck = ""};

cyclecast_model* handle_of(const Model& model) { return new cyclecast_model{model}; }

template <class Load>
cyclecast_model* new_model(Load load, char* error, size_t error_size) noexcept {
  return value_or_message(load, handle_of, error, error_size);
}

/// An array may be null only if it is empty.
bool is_missing(const void* array, size_t size) noexcept { return !array && size > 0; }

}  // namespace

cyclecast_model* cyclecast_model_for_cpu(const char* cpu, char* error, size_t error_size) {
  return new_model([&] { return Model::for_cpu(cpu ? cpu : ""); }, error, error_size);
}

cyclecast_model* cyclecast_model_load(const char* path, char* error, size_t error_size) {
  return new_model([&] { return Model::load(path ? path : ""); }, error, error_size);
}

cyclecast_model* cyclecast_model_with_load_latency(const cyclecast_model* model, float cycles,
                                                   char* error, size_t error_size) {
  return new_model(
      [&] { return model ? model->model.with_load_latency(cycles) : std::string(null_argument); },
      error, error_size);
}

void cyclecast_model_free(cyclecast_model* model) { delete model; }

const char* cyclecast_model_cpu(const cyclecast_model* model) {
  return model ? model->model.cpu().c_str() : "";
}

const char* cyclecast_model_source(const cyclecast_model* model) {
  return model ? model->model.source().c_str() : "";
}

const char* cyclecast_model_note(const cyclecast_model* model) {
  return model ? model->model.note().c_str() : "";
}

cyclecast_predictor* cyclecast_predictor_new(const cyclecast_model* model) {
  try {
    return model ? new cyclecast_predictor{Predictor(model->model)} : nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void cyclecast_predictor_free(cyclecast_predictor* predictor) { delete predictor; }

cyclecast_prediction cyclecast_predict(cyclecast_predictor* predictor, const uint8_t* bytes,
                                       size_t size) {
  if (!predictor || is_missing(bytes, size)) return null_prediction;
  return to_c(predictor->predictor.predict(std::span(bytes, size)));
}

cyclecast_prediction cyclecast_simulate(cyclecast_predictor* predictor, const uint8_t* bytes,
                                        size_t size) {
  if (!predictor || is_missing(bytes, size)) return null_prediction;
  return to_c(predictor->predictor.simulate(std::span(bytes, size)));
}

cyclecast_prediction cyclecast_simulate_decoded(cyclecast_predictor* predictor,
                                                const cyclecast_instruction* block, size_t count,
                                                cyclecast_mode mode) {
  if (!predictor || is_missing(block, count)) return null_prediction;
  return to_c(predictor->predictor.simulate(from_c(block, count), static_cast<Mode>(mode)));
}

void cyclecast_predict_batch(cyclecast_predictor* predictor, const cyclecast_code* blocks,
                             size_t count, cyclecast_prediction* predictions) {
  for (size_t i = 0; predictions && i < count; ++i)
    predictions[i] =
        blocks ? cyclecast_predict(predictor, blocks[i].bytes, blocks[i].size) : null_prediction;
}

cyclecast_decoding cyclecast_decode(cyclecast_predictor* predictor, const uint8_t* bytes,
                                    size_t size, cyclecast_instruction* block, size_t capacity) {
  if (!predictor || is_missing(bytes, size) || is_missing(block, capacity))
    return {CYCLECAST_NULL_ARGUMENT};
  const Result<std::size_t> count =
      predictor->predictor.decode({bytes, size}, {reinterpret_cast<Instruction*>(block), capacity});
  if (!count) return {static_cast<cyclecast_status>(count.error().status), count.error().offset, 0};
  return {CYCLECAST_OK, 0, *count};
}

cyclecast_prediction cyclecast_predict_decoded(cyclecast_predictor* predictor,
                                               const cyclecast_instruction* block, size_t count,
                                               cyclecast_mode mode) {
  if (!predictor || is_missing(block, count)) return null_prediction;
  return to_c(predictor->predictor.predict(from_c(block, count), static_cast<Mode>(mode)));
}

cyclecast_cost cyclecast_search_cost(cyclecast_predictor* predictor, const uint8_t* bytes,
                                     size_t size) {
  if (!predictor || is_missing(bytes, size)) return {CYCLECAST_NULL_ARGUMENT};
  return cost_to_c(predictor->predictor.search_cost(std::span(bytes, size)));
}

cyclecast_cost cyclecast_search_cost_decoded(cyclecast_predictor* predictor,
                                             const cyclecast_instruction* block, size_t count,
                                             cyclecast_mode mode) {
  if (!predictor || is_missing(block, count)) return {CYCLECAST_NULL_ARGUMENT};
  return cost_to_c(predictor->predictor.search_cost(from_c(block, count), static_cast<Mode>(mode)));
}

size_t cyclecast_instruction_length(const cyclecast_instruction* instruction) {
  return instruction ? length_of(from_c(instruction, 1).front()) : 0;
}

const char* cyclecast_instruction_layer(const cyclecast_model* model,
                                        const cyclecast_instruction* instruction) {
  if (!model || !instruction) return "";
  return to_string(model->model.layer_of(from_c(instruction, 1).front()));
}

const char* cyclecast_status_text(cyclecast_status status) {
  return to_string(static_cast<Status>(status));
}
