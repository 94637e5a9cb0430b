// Predicts every row of a table of blocks, on several threads.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <functional>

#include "program/input/tables/batch.h"

namespace cyclecast::estimate {

/// Where the results go. Turning a row into text takes about as long as predicting it, so each
/// thread appends its rows to a buffer of its own, and the buffers are then written in order.
struct BatchOutput {
  void (*append_row)(const input::BatchRow& row, const Prediction& prediction, std::string& buffer);
  void (*append_bad_row)(const input::BatchRow& row, std::string_view reason, std::string& buffer);
  std::function<void(std::string_view buffer)> write;
};

struct BatchTotals {
  std::size_t rows = 0;
  std::size_t bad_rows = 0;
  std::size_t placeholder_rows = 0;
};

/// Memory does not grow with the table. Throws Failure if the table cannot be read.
BatchTotals predict_batch(input::TableReader& table, const Model& model, unsigned jobs,
                          bool simulates, const BatchOutput& output);

}  // namespace cyclecast::estimate
