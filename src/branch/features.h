// The one feature extractor, for training and for the plugin alike.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "branch/safeguards.h"
#include "branch/site_class.h"

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Module;
}  // namespace llvm

namespace cyclecast::branch {

/// The set `paper` is this many of the first features; the set `full` is all of them.
constexpr std::size_t paper_feature_count = 55;

/// Features whose name starts so describe switches and selects, and are 0 for every branch.
constexpr const char* choice_prefix = "choice_";

const std::vector<std::string>& feature_names();

/// A branch or a select has one row of features, for its condition being true. A switch has one
/// for each block that it can go to. The spans are valid during the call that gets them.
struct DescribedSite {
  struct Target {
    const llvm::BasicBlock* block;
    bool is_avoided;  ///< Every path from it makes a cold call or ends in `unreachable`.
  };

  llvm::Instruction& instruction;
  SiteClass site_class;
  std::span<const std::uint8_t> rows;
  std::span<const Target> targets;  ///< Of a switch, in the order of the rows.

  // The rest is for branches alone.
  float llvm_probability = 0.5;     ///< Of the true edge, by LLVM's heuristics alone.
  bool leads_to_cold_call = false;  ///< On one side only.
  Safeguards safeguards;
  /// As the paper has it: no edge exits or repeats a loop, and no side is a dead end.
  bool hard = false;

  std::size_t row_count() const { return targets.empty() ? 1 : targets.size(); }
  std::span<const std::uint8_t> row(std::size_t index) const {
    const std::size_t width = rows.size() / row_count();
    return rows.subspan(index * width, width);
  }
};

/// Chooses some of a module's functions. An empty filter chooses all of them.
using FunctionFilter = llvm::function_ref<bool(llvm::Function&)>;

/// Calls `take` on each site in order. It may change metadata, and nothing else.
void describe_sites(llvm::Module& module, llvm::function_ref<void(const DescribedSite&)> take,
                    FunctionFilter only = {});

}  // namespace cyclecast::branch
