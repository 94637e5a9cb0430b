// The sites of some programs, with their features and how they went.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "branch/safeguards.h"
#include "branch/site_class.h"
#include "learn/classifiers/graph.h"

namespace cyclecast::branches {

struct Program {
  std::string name;
  std::string family;  ///< Programs that share code have the same.
  std::string package;
  std::string area;
  std::string language;
  std::uint64_t instructions = 0;
  std::uint64_t branches = 0;  ///< Executed or not.
  std::uint64_t inputs = 0;
  std::shared_ptr<const learn::Graph> graph;  ///< Only if asked for. A stored table has none.
  std::string saved_counts;  ///< Only if the counts are a PGO profile's. A stored table has none.
};

/// For a switch there is one for each target, whose left edge leads there.
struct BranchRecord {
  std::uint32_t program = 0;
  std::uint64_t left_count = 0;  ///< How often the condition was true.
  std::uint64_t right_count = 0;
  float llvm_probability = 0;  ///< Of the left edge, with the programmer's hint if there is one.
  std::uint8_t hinted = 0;     ///< LLVM's probability stands, whatever a model says.
  std::uint8_t hard = 0;
  branch::SiteClass site_class = branch::SiteClass::branch;

  // A stored table does not keep these.
  std::string function;
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::uint32_t site = 0;  ///< Its number in its module.
  std::uint32_t node = 0;  ///< In its program's graph.
  branch::Safeguards safeguards;

  bool is_branch() const { return is_conditional_branch(site_class); }
  bool was_executed() const { return executions() > 0; }
  double executions() const { return static_cast<double>(left_count) + right_count; }
  double left_share() const { return left_count / executions(); }
};

struct BranchTable {
  std::vector<std::string> feature_names;
  std::vector<Program> programs;
  std::vector<BranchRecord> records;
  std::vector<std::uint8_t> values;  ///< The features of record after record.

  std::span<const std::uint8_t> features(std::size_t record) const {
    return {values.data() + record * feature_names.size(), feature_names.size()};
  }
};

/// Leaves only the named features, in that order. Throws Failure if the table lacks one.
void select_features(BranchTable& table, std::span<const std::string> names);

/// The tables must have the same features.
void append(BranchTable& table, BranchTable more);

/// Asks `wanted` once for each record, in order.
void keep_records(BranchTable& table, const std::function<bool(const BranchRecord&)>& wanted);

/// The chosen programs alone, numbered anew.
BranchTable subset(const BranchTable& table, const std::vector<bool>& programs);

std::size_t branch_count(const BranchTable& table);

/// The number of conditional branches of each program.
std::vector<std::size_t> program_sizes(const BranchTable& table);

/// Whether some executed branch leans left, and some right.
bool has_both_classes(const BranchTable& table);

/// The table as a compressed file. docs/formats.md gives the format.
std::string table_bytes(const BranchTable& table);

/// Throws Failure, naming the file.
BranchTable read_table(const std::string& path);

/// Whether `read_table` accepts the file.
bool is_table_file(const std::string& path);

}  // namespace cyclecast::branches
