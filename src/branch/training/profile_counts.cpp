#include "branch/training/profile_counts.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

#include "branch/block_counts.h"
#include "branch/repair/saved_counts.h"
#include "branch/sites.h"
#include "support/error.h"

namespace cyclecast::branches {
namespace {

using namespace llvm;

void add_site_counts(Function& function, branch::SiteCounts& counts) {
  const auto calls = function.getEntryCount();
  const branch::BlockCounts blocks(function);
  for (const Instruction* site : branch::sites_of(function)) {
    counts[site].resize(branch::outcome_count(*site));
    const SmallVector<std::uint32_t> weights = branch::weights_without_hints(*site);
    branch::Shares shares(weights.begin(), weights.end());
    if (!calls || !branch::normalize(shares)) continue;
    for (auto [count, share] : zip(counts[site], shares))
      count = std::llround(share * blocks.per_call(*site->getParent()) * calls->getCount());
  }
}

/// LLVM marks these when it applies a profile of -fprofile-generate.
bool was_edited(const Function& function) {
  const MDNode* notes = function.getMetadata(LLVMContext::MD_annotation);
  return notes && any_of(notes->operands(), [](const MDOperand& note) {
           return note.equalsStr("instr_prof_hash_mismatch");
         });
}

void remove_blocks_on_edges(Function& function) {
  for (BasicBlock& block : make_early_inc_range(function))
    if (isa<BranchInst>(block.front()) && block.getSingleSuccessor() &&
        block.getSinglePredecessor() && !block.hasAddressTaken() &&
        !block.getSingleSuccessor()->getSinglePredecessor())
      TryToSimplifyUncondBranchFromEmptyBlock(&block);
}

}  // namespace

void check_profile(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) fail("{}: no such file", file.string());
  const auto bytes = MemoryBuffer::getFile(file.string());
  if (!bytes) fail("{}: {}", file.string(), bytes.getError().message());
  if (!IndexedInstrProfReader::hasFormat(**bytes))
    fail("{}: not an indexed profile; make one with `llvm-profdata merge` from .profraw files",
         file.string());
}

branch::SiteCounts ProfileCounts::take(Module& module) {
  if (const auto edited = count_if(module, was_edited))
    warn(
        "{}: the profile does not match {} of its functions, so the model learns nothing of those; "
        "build the source that the profile was made from",
        module.getSourceFileName(), edited);
  branch::SiteCounts counts;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    add_site_counts(function, counts);
    // An inline function is in many modules, and is saved once.
    const std::string line = repair::saved_counts_of(function);
    if (!line.empty() && (function.hasExactDefinition() ||
                          saved_inline_functions_.insert(function.getName()).second))
      saved_counts_ += line;
    remove_blocks_on_edges(function);
  }
  return counts;
}

}  // namespace cyclecast::branches
