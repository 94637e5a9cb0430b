// From records of a table to what the network reads.
#pragma once

#include "branch/training/table.h"
#include "support/stored_file.h"

namespace cyclecast::gnn {

constexpr int layer_count = 8;

/// All that is learned outside the network, and from the training programs alone.
struct Encoding {
  std::vector<std::string> vocabulary;  ///< Sorted. The index past its end is the unknown token.
  std::vector<float> means;             ///< Of the hand-made features, if the network gets them.
  std::vector<float> deviations;

  static Encoding of(const branches::BranchTable& table, bool with_features);
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Encoding, vocabulary, means, deviations)

/// Some branches of one program.
struct Batch {
  learn::Neighbourhood near;         ///< The branches are its seeds.
  std::vector<std::int64_t> tokens;  ///< Of its nodes, in the vocabulary.
  std::vector<float> features;       ///< Standardized, branch after branch.
  std::vector<float> left_shares;
};

Batch batch_of(const branches::BranchTable& table, std::span<const std::size_t> records,
               const Encoding& encoding);

/// For each program that has any, the indices of its conditional branches.
std::vector<std::vector<std::size_t>> branches_by_program(const branches::BranchTable& table);

/// The branches of one step of training: a few runs of neighbours, which share most of their
/// neighbourhoods, from one random program. The step's number is the seed.
std::vector<std::size_t> draw_branches(const std::vector<std::vector<std::size_t>>& programs,
                                       std::uint64_t step);

}  // namespace cyclecast::gnn
