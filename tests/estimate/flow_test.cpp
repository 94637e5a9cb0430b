// The estimate on made-up graphs of every shape.
#include <cmath>
#include <random>

#include "estimate/gate/gate.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

/// A function as a compiler's map describes it: each edge has a probability.
struct Sketch {
  struct Block {
    std::string hex;
    double frequency;
    std::vector<std::pair<flow::BlockIndex, double>> successors;
    std::optional<std::uint32_t> callee;
  };

  flow::Function function(std::uint64_t address = 0) const {
    flow::Function made{
        .symbol = symbol, .graph = flow::Graph(blocks.size()), .count_source = source};
    for (const Block& block : blocks) {
      for (const auto& [next, probability] : block.successors)
        made.graph.add_edge(made.blocks.size(), next, block.frequency * probability);
      flow::Block& added =
          made.blocks.emplace_back(flow::decode_block(address, from_hex(block.hex)));
      added.count = block.frequency;
      if (block.callee) added.calls.push_back({0, "callee", block.callee, block.frequency});
      address = added.end();
    }
    return made;
  }

  std::vector<Block> blocks;
  std::string symbol;
  flow::CountSource source = flow::CountSource::plugin;
};

const Model& model() {
  static const Model cascade_lake = *Model::for_cpu("cascadelake");
  return cascade_lake;
}

/// Its frequencies need not add up, and its calls may recurse.
flow::Function random_function(std::uint32_t size, std::size_t functions, std::mt19937& random) {
  Sketch sketch{.symbol = std::to_string(random())};
  for (std::uint32_t id = 0; id < size; ++id) {
    Sketch::Block& block =
        sketch.blocks.emplace_back(std::array{"", "480fafc9", "48ffc97500"}[random() % 3]);
    block.frequency = random() % 8 == 0 ? 0 : std::pow(10, random() % 9);
    for (unsigned left = random() % 4; left > 0; --left)
      block.successors.emplace_back(random() % size, random() % 5 / 4.0);
    if (random() % 4 == 0) block.callee = random() % functions;
  }
  return sketch.function();
}

TEST(Flow, AnyGraphHasFiniteCyclesAndNoChangeFromItself) {
  constexpr std::size_t functions = 300;
  std::mt19937 random(1);
  estimate::Build build(1);
  for (std::size_t i = 0; i < functions; ++i)
    build[0].functions.push_back(random_function(1 + random() % 20, functions, random));
  build[0].functions.push_back(random_function(3000, functions, random));
  const estimate::Estimate result = estimate::estimate(build, model());
  for (const estimate::FunctionEstimate& function : result.functions) {
    ASSERT_TRUE(std::isfinite(function.cycles()) && function.self_cycles() >= 0);
    EXPECT_GE(function.cycles(), function.self_cycles());
  }
  const estimate::Scope scope = estimate::find_scope(result, result, {});
  const std::vector<estimate::Change> changes = estimate::compare(result, result, scope);
  for (const estimate::Change& change : changes)
    ASSERT_EQ(change.cost, 0) << change.function().name;
  const estimate::Verdict verdict =
      estimate::judge(result, result, scope, changes, {.min_cycles = 0});
  EXPECT_EQ(verdict.rises.size() + verdict.warnings.size(), 0);
}

/// Builds nests of loops and branches whose frequencies add up. A loop may have two exits.
class StructuredSketch : public Sketch {
 public:
  explicit StructuredSketch(std::mt19937& random) : random_(random) {
    add_block(1);
    add_statements(0);
  }

 private:
  std::uint32_t last() const { return blocks.size() - 1; }
  void add_block(double frequency) { blocks.push_back({"480fafc97500", frequency}); }
  void go_on(double probability, double frequency) {
    blocks.back().successors.emplace_back(last() + 1, probability);
    add_block(frequency);
  }

  void add_statements(int depth) {
    for (unsigned left = depth < 3 ? 1 + random_() % 3 : 0; left > 0; --left) {
      const double outside = blocks.back().frequency, share = (1 + random_() % 9) / 10.0;
      const std::uint32_t first = last();
      if (random_() % 2 == 0) {
        go_on(share, outside * share);
        add_statements(depth + 1);
        go_on(1, outside);
        blocks[first].successors.emplace_back(last(), 1 - share);
        continue;
      }
      const double early = random_() % 2 == 0 ? 0 : share / 2, late = (share - early) / (1 - early);
      go_on(1, outside / share);
      go_on(1 - early, outside / share * (1 - early));
      add_statements(depth + 1);
      blocks.back().successors.emplace_back(first + 1, 1 - late);
      go_on(late, outside);
      if (early > 0) blocks[first + 1].successors.emplace_back(last(), early);
    }
  }

  std::mt19937& random_;
};

void expect_conserved_flow(const estimate::FunctionEstimate& function) {
  const auto& [blocks, edges] = function.frequencies;
  for (flow::BlockIndex block = 0; block < blocks.size(); ++block) {
    double entering = block == 0;
    for (const auto [source, position] : function.code->graph.incoming(block))
      entering += edges[source][position];
    ASSERT_NEAR(entering / blocks[block], 1, 1e-4);
  }
}

estimate::Build structured_build(flow::CountSource source) {
  std::mt19937 random(1);
  estimate::Build build(1);
  for (int i = 0; i < 200; ++i) {
    StructuredSketch sketch(random);
    sketch.source = source;
    build[0].functions.push_back(sketch.function());
  }
  return build;
}

TEST(Flow, WhatEntersABlockLeavesItWhateverTheTripCounts) {
  estimate::Build build = structured_build(flow::CountSource::plugin);
  // Without lines, every branch before a loop would be taken for one of its guards.
  for (flow::Function& function : build[0].functions)
    for (flow::Block& block : function.blocks)
      block.instructions.back().place.line = 1 + block.address;
  const std::vector<estimate::TripCount> trips{{"", 37}};
  std::size_t inner_loops = 0;
  const estimate::Estimate result = estimate::estimate(build, model(), trips);
  for (const estimate::FunctionEstimate& function : result.functions) {
    expect_conserved_flow(function);
    for (const estimate::LoopEstimate& loop : function.loops()) {
      ASSERT_NEAR(loop.iterations() / function.frequencies.edges[loop.code().header - 1][0], 37,
                  1e-6);
      inner_loops += loop.code().depth > 1;
    }
  }
  EXPECT_GT(inner_loops, 20);
}

// A flow can be whole and still be wrong, so this one is set against frequencies that are known.
TEST(Flow, ProbabilitiesAndTripsGiveBackTheFrequencies) {
  estimate::Build build = structured_build(flow::CountSource::profile);
  for (flow::Function& function : build[0].functions) function.counts_add_up = false;
  const estimate::Estimate result = estimate::estimate(build, model());
  for (const estimate::FunctionEstimate& function : result.functions)
    for (std::size_t block = 0; block < function.code->blocks.size(); ++block)
      ASSERT_NEAR(function.frequencies.blocks[block] / function.code->blocks[block].count, 1, 1e-9);
}

double cycles_per_iteration(const Sketch& sketch, std::uint64_t address = 0,
                            bool is_linked = false) {
  const estimate::Build build = {{.functions = {sketch.function(address)}, .is_linked = is_linked}};
  const std::vector<estimate::TripCount> trips{{"", 1000}};
  return estimate::estimate(build, model(), trips)
      .functions[0]
      .loops()
      .at(0)
      .cycles_per_iteration();
}

TEST(Flow, NeighbouringBlocksOverlap) {
  // The first block's multiply waits for itself, and the second's nops fit in its shadow.
  const Sketch sketch{
      {{"480fafc9", 2, {{1, 1}}}, {"90909090909075f4", 2, {{0, 0.5}, {2, 0.5}}}, {"c3", 1}}};
  EXPECT_NEAR(cycles_per_iteration(sketch), 3, 0.2);
}

TEST(Flow, ALinkedLoopPaysForEachCacheLine) {
  const Sketch sketch{{{"48ffc975fb", 2, {{0, 0.5}, {1, 0.5}}}, {"c3", 1}}};
  EXPECT_NEAR(cycles_per_iteration(sketch, 59, true), 1, 0.2);
  EXPECT_NEAR(cycles_per_iteration(sketch, 60, true), 2, 0.3);
  EXPECT_EQ(cycles_per_iteration(sketch, 60, false), cycles_per_iteration(sketch, 59, true));
}

}  // namespace
}  // namespace cyclecast::testing
