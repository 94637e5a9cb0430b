// What the class Model calls. The work is done without the interpreter's lock.
#include "exported.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>

#include "predictor_pool.h"

namespace cyclecast::python {
namespace {

using Pool = std::unique_ptr<PredictorPool>;

Pool pool_of(const Result<Model, std::string>& model) {
  return std::make_unique<PredictorPool>(value_of(model));
}

Pool model_for_cpu(const std::string& cpu) { return pool_of(Model::for_cpu(cpu)); }

Pool load_model(const Code& path) {
  return pool_of(Model::load({path.bytes.begin(), path.bytes.end()}));
}

Pool with_load_latency(PredictorPool* pool, double cycles) {
  return pool_of(pool->model().with_load_latency(static_cast<float>(cycles)));
}

template <auto Getter>
auto model_property(PredictorPool* pool) {
  return (pool->model().*Getter)();
}

template <class Answer>
using Question = Result<Answer> (Predictor::*)(ByteView, Mode) noexcept;

template <class Answer, Question<Answer> Ask>
Answer answer(PredictorPool* pool, const Code& code, Mode mode) {
  const Unlocked unlocked;
  const auto result =
      pool->with_predictor([&](Predictor& one) { return (one.*Ask)(code.bytes, mode); });
  if (!result) throw Failure(describe(result.error(), code.bytes, pool->model()));
  return *result;
}

Object explain(PredictorPool* pool, const Code& code, Mode mode, bool timeline,
               std::size_t iterations) {
  const auto explanation = pool->with_predictor([&](Predictor& one) {
    const Unlocked unlocked;
    return one.explain(code.bytes, {mode, timeline, iterations});
  });
  return to_python(value_of(explanation), pool->model());
}

/// Returns a bytearray of doubles, which NumPy wraps without a copy.
Object figures_of(PredictorPool* pool, const std::vector<ByteView>& blocks, Mode mode,
                  bool is_search_cost) {
  constexpr double no_answer = std::numeric_limits<double>::quiet_NaN();
  const auto figure_of = [&](Predictor& one, ByteView block) -> double {
    if (is_search_cost) {
      const Result<float> cost = one.search_cost(block, mode);
      return cost ? *cost : no_answer;
    }
    const Result<Prediction> prediction = one.predict(block, mode);
    return prediction ? prediction->cycles : no_answer;
  };
  const std::vector<double> figures = pool->with_predictor([&](Predictor& one) {
    const Unlocked unlocked;
    std::vector<double> all(blocks.size());
    std::ranges::transform(blocks, all.begin(), std::bind_front(figure_of, std::ref(one)));
    return all;
  });
  return own(
      PyByteArray_FromStringAndSize(reinterpret_cast<const char*>(figures.data()),
                                    static_cast<Py_ssize_t>(std::span(figures).size_bytes())));
}

Object figures_of_list(PredictorPool* pool, const std::vector<Code>& codes, Mode mode,
                       bool is_search_cost) {
  std::vector<ByteView> blocks(codes.size());
  std::ranges::transform(codes, blocks.begin(), &Code::bytes);
  return figures_of(pool, blocks, mode, is_search_cost);
}

/// `offsets` holds integers of 64 bits.
Object figures_of_buffer(PredictorPool* pool, const Code& buffer, const Code& offsets, Mode mode,
                         bool is_search_cost) {
  std::vector<std::int64_t> bounds(offsets.bytes.size() / sizeof(std::int64_t));
  if (!bounds.empty())
    std::memcpy(bounds.data(), offsets.bytes.data(), std::span(bounds).size_bytes());
  if (bounds.empty() || bounds.front() < 0 || !std::ranges::is_sorted(bounds) ||
      std::cmp_not_equal(bounds.back(), buffer.bytes.size()))
    fail("the offsets must be each block's start, in order, and then the buffer's size, {}",
         buffer.bytes.size());
  std::vector<ByteView> blocks(bounds.size() - 1);
  for (std::size_t i = 0; i < blocks.size(); ++i)
    blocks[i] = buffer.bytes.subspan(bounds[i], bounds[i + 1] - bounds[i]);
  return figures_of(pool, blocks, mode, is_search_cost);
}

}  // namespace

Functions model_functions() {
  return {exported<cpu_names>("cpu_names"),
          exported<model_for_cpu>("model_for_cpu"),
          exported<load_model>("load_model"),
          exported<with_load_latency>("with_load_latency"),
          exported<model_property<&Model::cpu>>("cpu"),
          exported<model_property<&Model::source>>("source"),
          exported<model_property<&Model::note>>("note"),
          exported<model_property<&Model::simulates>>("simulates"),
          exported<answer<Prediction, &Predictor::predict>>("predict"),
          exported<answer<Prediction, &Predictor::simulate>>("simulate"),
          exported<answer<float, &Predictor::search_cost>>("search_cost"),
          exported<explain>("explain"),
          exported<figures_of_list>("figures_of_list"),
          exported<figures_of_buffer>("figures_of_buffer")};
}

}  // namespace cyclecast::python
