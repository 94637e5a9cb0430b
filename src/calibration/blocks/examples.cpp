#include "calibration/blocks/examples.h"

#include <cyclecast/cyclecast.hpp>

#include <cmath>
#include <filesystem>

#include "cost/bounds/steps.h"
#include "program/input/tables/labelled.h"
#include "support/error.h"

namespace cyclecast::training {

bool is_held_out(ByteView bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const std::uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash % 5 == 0;
}

Examples fitted_part(Examples examples) {
  std::erase_if(examples, [](const Example& example) { return is_held_out(example.bytes); });
  return examples;
}

Examples held_out_part(Examples examples) {
  std::erase_if(examples, [](const Example& example) { return !is_held_out(example.bytes); });
  return examples;
}

Result<Example> make_example(Bytes bytes, float cycles, x86::Decoder& decoder) {
  if (bytes.empty()) return Error{Status::empty_block};
  const Result<std::vector<x86::Instruction>> block = decoder.decode(bytes);
  if (!block) return block.error();
  return Example{std::move(bytes), *block, x86::mode_of(*block), cycles};
}

DataSet read_data(const DataFiles& files, const std::shared_ptr<const cost::CostModel>& model) {
  DataSet data;
  x86::Decoder decoder;
  Predictor predictor{cost::ModelAccess::wrap(model)};
  for (const std::string& path : files.paths) {
    input::LabelledBlocks file = input::read_labelled_blocks(path, files.scale);
    const auto is_unclean = [](const input::LabelledBlock& row) { return !row.is_clean; };
    if (files.clean_only) std::erase_if(file.blocks, is_unclean);
    if (file.blocks.empty()) fail("{}: none of its timings is clean", path);
    if (const auto unclean = std::ranges::count_if(file.blocks, is_unclean); unclean > 0)
      warn("{}: {} of its timings are not clean; --clean leaves them out", path, unclean);
    if (file.skipped > 0) warn("{}: left out {} rows that were not measured", path, file.skipped);
    data.description += data.description.empty() ? "" : "; ";
    data.description += std::filesystem::path(path).filename().string();
    for (const std::string& comment : file.comments) data.description += " #" + comment;
    for (auto& [bytes, cycles, line, is_clean] : file.blocks) {
      if (const Result<Prediction> prediction = predictor.predict(bytes); !prediction)
        fail("{}:{}: {}", path, line, describe(prediction.error(), bytes, predictor.model()));
      data.examples.push_back(*make_example(std::move(bytes), cycles, decoder));
    }
  }
  return data;
}

std::vector<float> predict_all(const cost::CostModel& model, const Examples& examples,
                               Method method) {
  const std::unique_ptr<cost::Workspace> workspace = model.new_workspace();
  std::vector<float> cycles;
  cycles.reserve(examples.size());
  for (const Example& example : examples) {
    const cost::Query query = {example.block, example.mode};
    const Result<Prediction> prediction = method == Method::simulator
                                              ? model.simulate(query, *workspace)
                                              : model.predict(query, *workspace);
    cycles.push_back(prediction ? prediction->cycles : NAN);
  }
  return cycles;
}

}  // namespace cyclecast::training
