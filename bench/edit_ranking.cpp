// How often each model says correctly which of two blocks is faster, where they differ by one edit
// and their timings on this CPU differ by over 5%. A tie is a wrong answer.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "calibration/blocks/evaluation.h"
#include "cost/bounds/bounds.h"
#include "cost/linear/load_model.h"
#include "cost/model/registry.h"
#include "support/error.h"
#include "timing/measure.h"
#include "x86/host.h"

namespace cyclecast {
namespace {

using training::Example;
using training::Examples;

constexpr std::size_t most_pairs = 2000;

std::vector<Bytes> instructions_of(const Example& example) {
  std::vector<Bytes> instructions;
  auto next = example.bytes.begin();
  for (const x86::Instruction& instruction : example.block) {
    instructions.emplace_back(next, next + instruction.length);
    next += instruction.length;
  }
  return instructions;
}

/// Deletes an instruction, swaps two, or inserts or substitutes one of `donor`'s.
Bytes edited(const Example& example, const Example& donor, std::mt19937& random) {
  std::vector<Bytes> instructions = instructions_of(example);
  const auto any_place = [&] { return instructions.begin() + random() % instructions.size(); };
  const Bytes other = instructions_of(donor)[random() % donor.block.size()];
  const auto place = any_place();
  switch (random() % 4) {
    case 0: instructions.erase(place); break;
    case 1: std::iter_swap(place, any_place()); break;
    case 2: instructions.insert(place, other); break;
    default: *place = other;
  }
  Bytes bytes;
  for (const Bytes& instruction : instructions)
    bytes.insert(bytes.end(), instruction.begin(), instruction.end());
  return bytes;
}

/// Pairs of neighbours: a held-out block and its edit, freshly timed, and far enough apart.
Examples timed_pairs(const Examples& pool) {
  std::mt19937 random(1);
  std::vector<Bytes> blocks;
  for (std::size_t i = 0; i < most_pairs; ++i) {
    const Example& example = pool[random() % pool.size()];
    blocks.push_back(example.bytes);
    blocks.push_back(edited(example, pool[random() % pool.size()], random));
  }
  const std::vector<timing::Measurement> timings =
      timing::measure(blocks, {.processes = 3, .patience = std::chrono::seconds(60)});
  Examples pairs;
  x86::Decoder decoder;
  for (std::size_t i = 0; i < blocks.size(); i += 2) {
    const auto usable = [&](std::size_t j) { return timings[j].error.empty() && timings[j].clean; };
    const auto [faster, slower] = std::minmax(timings[i].cycles, timings[i + 1].cycles);
    if (!usable(i) || !usable(i + 1) || slower <= 1.05 * faster) continue;
    for (const std::size_t j : {i, i + 1})
      pairs.push_back(*training::make_example(blocks[j], timings[j].cycles, decoder));
  }
  return pairs;
}

training::Contender search_costs(const cost::CostModel& model, const Examples& pairs) {
  const std::unique_ptr<cost::Workspace> workspace = model.new_workspace();
  training::Contender contender{"the search cost"};
  for (const Example& example : pairs) {
    const Result<float> cost = model.search_cost({example.block, example.mode}, *workspace);
    contender.predicted.push_back(cost ? *cost : NAN);
  }
  return contender;
}

void print_share_right(const training::Contender& contender, const Examples& pairs) {
  std::size_t right = 0;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const float predicted = contender.predicted[i] - contender.predicted[i + 1];
    right += predicted * (pairs[i].cycles - pairs[i + 1].cycles) > 0;
  }
  fmt::print("{:6.1f}%  {}\n", 200.0 * right / pairs.size(), contender.name);
}

}  // namespace
}  // namespace cyclecast

int main(int argc, char** argv) try {
  using namespace cyclecast;
  if (argc < 2 || argv[1][0] == '-') {
    fmt::print(stderr, "Usage: bench-edit-ranking DATA [MODEL...]\n");
    return 2;
  }
  std::vector<std::shared_ptr<const cost::CostModel>> models = {
      std::make_shared<cost::CpuModel>(cost::model_for_cpu("native"))};
  for (int i = 2; i < argc; ++i) models.push_back(cost::load_model(argv[i]));
  const Examples pool =
      training::held_out_part(training::read_data({{argv[1]}}, models[0]).examples);
  const Examples pairs = pool.empty() ? pool : timed_pairs(pool);
  if (pairs.empty()) fail("no pair could be timed");

  fmt::print("{} of {} pairs differ by over 5%. Ordered correctly:\n", pairs.size() / 2,
             most_pairs);
  print_share_right(search_costs(*models[0], pairs), pairs);
  for (const auto& model : models)
    print_share_right(training::evaluate_model(model->identity.source, *model, pairs), pairs);
  print_share_right(training::evaluate_llvm_mca(x86::host().nearest, pairs), pairs);
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-edit-ranking: {}\n", error.what());
  return 1;
}
