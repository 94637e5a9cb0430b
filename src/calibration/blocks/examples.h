// Measured blocks, decoded once for fitting and scoring.
#pragma once

#include <string>
#include <vector>

#include "cost/model/cost_model.h"
#include "support/hex.h"
#include "x86/decoder.h"

namespace cyclecast::training {

struct Example {
  Bytes bytes;
  std::vector<x86::Instruction> block;
  Mode mode;
  float cycles;
  float weight = 1;  ///< In fitting only.
};

using Examples = std::vector<Example>;

/// Whether a block is in the held-out fifth, which is never used for fitting, whatever file or
/// machine it comes from. This depends only on the bytes, and must never change.
bool is_held_out(ByteView bytes);

Examples fitted_part(Examples examples);
Examples held_out_part(Examples examples);

/// Fails if the bytes are not a block.
Result<Example> make_example(Bytes bytes, float cycles, x86::Decoder& decoder);

struct DataSet {
  Examples examples;
  std::string description;  ///< The files' names, and what they record of how they were made.
};

struct DataFiles {
  std::vector<std::string> paths;
  double scale = 1;
  bool clean_only = false;  ///< If true, rows that `measure` marked as not clean are left out.
};

/// Reads `hex,cycles` files. Throws Failure, naming the line, if a row is not a block that `model`
/// can predict.
DataSet read_data(const DataFiles& files, const std::shared_ptr<const cost::CostModel>& model);

enum class Method : std::uint8_t { simulator, fast_model };

/// The model's cycles for each example, or NaN where it has none.
std::vector<float> predict_all(const cost::CostModel& model, const Examples& examples,
                               Method method = Method::simulator);

}  // namespace cyclecast::training
