// From records of a table to what the network reads.
#pragma once

#include "branch/training/table.h"
#include "support/stored_file.h"

namespace cyclecast::gnn {

constexpr int layer_count = 8;

/// All that is learned outside the network, and from the training programs alone.
struct Encoding {
  std::vector<std::string> vocabulary;  ///< Sorted.
  std::vector<float> means;             ///< Of the hand-made features, if the network gets them.
  std::vector<float> deviations;

  static Encoding of(const branches::BranchTable& table, bool with_features);

  /// A token that is not in the vocabulary stands for its first word, which is an instruction's
  /// opcode. If that is missing too, the number is the vocabulary's size.
  std::int64_t number_of(std::string_view token) const;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Encoding, vocabulary, means, deviations)

/// Some branches, with all that the network reads to predict them.
struct Batch {
  learn::Neighbourhood near;         ///< The branches are its seeds.
  std::vector<std::int64_t> tokens;  ///< Of its nodes, in the vocabulary.
  std::vector<float> features;       ///< Standardized, branch after branch.
  std::vector<float> left_shares;
};

/// The table and the encoding must outlive it.
class Batches {
 public:
  Batches(const branches::BranchTable& table, const Encoding& encoding);

  Batch of(std::span<const std::size_t> records) const;

  /// The batch of one step of training, whose number is the seed. It has a run of neighbouring
  /// branches from each of a few programs, because neighbours share most of their subgraphs.
  Batch draw(std::uint64_t step) const;

  /// For each program, the indices of its conditional branches.
  const std::vector<std::vector<std::size_t>>& branches_by_program() const { return branches_; }

 private:
  const branches::BranchTable& table_;
  const Encoding& encoding_;
  std::vector<const learn::Graph*> graphs_;
  std::vector<std::vector<std::int64_t>> token_numbers_;  ///< For each program's `token_names`.
  std::vector<std::vector<std::size_t>> branches_;
};

}  // namespace cyclecast::gnn
