#include "gnn/inputs.h"

#include <cmath>
#include <map>
#include <random>
#include <set>

namespace cyclecast::gnn {
namespace {

using branches::BranchTable;

std::string_view first_word(std::string_view token) { return token.substr(0, token.find(' ')); }

/// A rare token is left out, so that training also teaches the opcodes that stand in for new ones.
std::vector<std::string> vocabulary_of(const BranchTable& table) {
  const std::size_t least_programs = 1 + table.programs.size() / 20;
  std::map<std::string_view, std::size_t> programs_with;
  std::set<std::string_view> tokens;
  for (const branches::Program& program : table.programs)
    for (const std::string_view name : program.graph->token_names)
      tokens.insert(++programs_with[name] >= least_programs ? name : first_word(name));
  return {tokens.begin(), tokens.end()};
}

}  // namespace

Encoding Encoding::of(const BranchTable& table, bool with_features) {
  Encoding encoding{.vocabulary = vocabulary_of(table)};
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

std::int64_t Encoding::number_of(std::string_view token) const {
  for (const std::string_view name : {token, first_word(token)})
    if (const auto found =
            std::ranges::equal_range(vocabulary, name, std::less<std::string_view>());
        !found.empty())
      return found.begin() - vocabulary.begin();
  return std::ssize(vocabulary);
}

Batches::Batches(const BranchTable& table, const Encoding& encoding)
    : table_(table), encoding_(encoding), branches_(table.programs.size()) {
  for (const branches::Program& program : table.programs) {
    graphs_.push_back(program.graph.get());
    std::vector<std::int64_t>& numbers = token_numbers_.emplace_back();
    for (const std::string& name : program.graph->token_names)
      numbers.push_back(encoding.number_of(name));
  }
  for (std::size_t i = 0; i < table.records.size(); ++i)
    if (table.records[i].is_branch()) branches_[table.records[i].program].push_back(i);
}

Batch Batches::of(std::span<const std::size_t> records) const {
  Batch batch;
  std::vector<learn::NodeOf> seeds;
  for (const std::size_t index : records) {
    const branches::BranchRecord& record = table_.records[index];
    seeds.push_back({record.program, record.node});
    batch.left_shares.push_back(record.left_share());
    for (std::size_t i = 0; i < encoding_.means.size(); ++i)
      batch.features.push_back((table_.features(index)[i] - encoding_.means[i]) /
                               encoding_.deviations[i]);
  }
  batch.near = learn::neighbourhood(graphs_, seeds, layer_count);
  for (const auto [program, node] : batch.near.originals)
    batch.tokens.push_back(token_numbers_[program][graphs_[program]->tokens[node]]);
  return batch;
}

Batch Batches::draw(std::uint64_t step) const {
  constexpr std::size_t runs = 16, run_length = 8;
  std::mt19937_64 random(step);
  // As for the trees, a program counts by the square root of its size.
  std::vector<double> weights(branches_.size());
  std::ranges::transform(branches_, weights.begin(),
                         [](const auto& all) { return std::sqrt(all.size()); });
  std::discrete_distribution<std::size_t> any_program(weights.begin(), weights.end());
  std::set<std::size_t> drawn;
  for (std::size_t run = 0; run < runs; ++run) {
    const std::vector<std::size_t>& all = branches_[any_program(random)];
    const std::size_t start = random() % all.size();
    for (std::size_t i = 0; i < run_length; ++i) drawn.insert(all[(start + i) % all.size()]);
  }
  return of(std::vector(drawn.begin(), drawn.end()));
}

}  // namespace cyclecast::gnn
