#include "estimate/regions/batch.h"

#include "support/parallel.h"

namespace cyclecast::estimate {
namespace {

struct PredictedChunk {
  std::string text;
  BatchTotals totals;
};

PredictedChunk predict_chunk(const input::TableChunk& chunk, Predictor& predictor, bool simulates,
                             const BatchOutput& output) {
  PredictedChunk predicted;
  auto& [text, totals] = predicted;
  text.reserve(2 * chunk.text.size());
  for (input::BatchRows rows(chunk); const input::BatchRow* row = rows.next(); ++totals.rows) {
    const Result<Prediction> result =
        simulates ? predictor.simulate(row->bytes) : predictor.predict(row->bytes);
    if (result && row->error.empty()) {
      output.append_row(*row, *result, text);
      totals.placeholder_rows += result->has_placeholder;
      continue;
    }
    output.append_bad_row(
        *row,
        row->error.empty() ? describe(result.error(), row->bytes, predictor.model()) : row->error,
        text);
    ++totals.bad_rows;
  }
  return predicted;
}

}  // namespace

BatchTotals predict_batch(input::TableReader& table, const Model& model, unsigned jobs,
                          bool simulates, const BatchOutput& output) {
  // A thread without a core of its own would only take memory.
  jobs = std::min(jobs, std::max(std::thread::hardware_concurrency(), 2U));
  // Each worker makes its own predictor, so that no two threads write to neighbouring memory.
  std::vector<std::optional<Predictor>> predictors(jobs);
  BatchTotals totals;
  const auto next = [&]() -> std::optional<input::TableChunk> {
    if (input::TableChunk chunk; table.next(chunk)) return chunk;
    return std::nullopt;
  };
  const auto work = [&](const input::TableChunk& chunk, std::size_t worker) {
    if (!predictors[worker]) predictors[worker].emplace(model);
    return predict_chunk(chunk, *predictors[worker], simulates, output);
  };
  map_in_order(jobs, next, work, [&](const PredictedChunk& chunk) {
    output.write(chunk.text);
    totals.rows += chunk.totals.rows;
    totals.bad_rows += chunk.totals.bad_rows;
    totals.placeholder_rows += chunk.totals.placeholder_rows;
  });
  return totals;
}

}  // namespace cyclecast::estimate
