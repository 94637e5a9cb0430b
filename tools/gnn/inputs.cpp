#include "gnn/inputs.h"

#include <cmath>
#include <random>
#include <set>

namespace cyclecast::gnn {

using branches::BranchTable;

Encoding Encoding::of(const BranchTable& table, bool with_features) {
  std::set<std::string> tokens;
  for (const branches::Program& program : table.programs)
    tokens.insert(program.graph->token_names.begin(), program.graph->token_names.end());
  Encoding encoding{.vocabulary = {tokens.begin(), tokens.end()}};
  for (std::size_t feature = 0; with_features && feature < table.feature_names.size(); ++feature) {
    double sum = 0, squares = 0;
    for (std::size_t i = 0; i < table.records.size(); ++i) {
      const double value = table.features(i)[feature];
      sum += value;
      squares += value * value;
    }
    constexpr double least_variance = 0.1;
    const double mean = sum / table.records.size();
    encoding.means.push_back(mean);
    encoding.deviations.push_back(
        std::sqrt(std::max(squares / table.records.size() - mean * mean, least_variance)));
  }
  return encoding;
}

Batch batch_of(const BranchTable& table, std::span<const std::size_t> records,
               const Encoding& encoding) {
  Batch batch;
  std::vector<std::uint32_t> seeds;
  for (const std::size_t record : records) {
    seeds.push_back(table.records[record].node);
    batch.left_shares.push_back(table.records[record].left_share());
    for (std::size_t i = 0; i < encoding.means.size(); ++i)
      batch.features.push_back((table.features(record)[i] - encoding.means[i]) /
                               encoding.deviations[i]);
  }
  const learn::Graph& graph = *table.programs[table.records[records.front()].program].graph;
  batch.near = learn::neighbourhood(graph, seeds, layer_count);
  std::vector<std::int64_t> numbers;
  numbers.reserve(graph.token_names.size());
  for (const std::string& name : graph.token_names)
    numbers.push_back(std::ranges::find(encoding.vocabulary, name) - encoding.vocabulary.begin());
  for (const std::uint16_t token : batch.near.graph.tokens) batch.tokens.push_back(numbers[token]);
  return batch;
}

std::vector<std::vector<std::size_t>> branches_by_program(const BranchTable& table) {
  std::vector<std::vector<std::size_t>> programs(table.programs.size());
  for (std::size_t i = 0; i < table.records.size(); ++i)
    if (table.records[i].is_branch()) programs[table.records[i].program].push_back(i);
  std::erase(programs, std::vector<std::size_t>());
  return programs;
}

std::vector<std::size_t> draw_branches(const std::vector<std::vector<std::size_t>>& programs,
                                       std::uint64_t step) {
  constexpr std::size_t runs = 4, run_length = 32;
  std::mt19937_64 random(step);
  const std::vector<std::size_t>& all = programs[random() % programs.size()];
  std::set<std::size_t> drawn;
  for (std::size_t run = 0; run < runs; ++run) {
    const std::size_t start = random() % all.size();
    for (std::size_t i = 0; i < run_length; ++i) drawn.insert(all[(start + i) % all.size()]);
  }
  return {drawn.begin(), drawn.end()};
}

}  // namespace cyclecast::gnn
