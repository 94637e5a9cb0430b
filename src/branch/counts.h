// The files of a collected folder. A module is stored as HASH.bc, and has its counts in
// HASH.counts and in any HASH.LABEL.counts that were kept from earlier runs.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <vector>

namespace cyclecast::branch {

/// The first word of a file of counts: "cyccnt01", which ends in the format's version. One word
/// for each outcome of each site follows.
constexpr std::uint64_t counts_signature = 0x3130'746e'6363'7963;

std::string bitcode_of(const llvm::Module& module);

/// The HASH in the names of that module's files.
std::string stem_for(llvm::StringRef bitcode);

/// How often each site went each way.
using SiteCounts = llvm::DenseMap<const llvm::Instruction*, llvm::SmallVector<std::uint64_t, 2>>;

/// The sum of the files, with an entry for every site of the module. A file that was made but never
/// written, as on a full disk, is passed to `skip`.
llvm::Expected<SiteCounts> read_counts(llvm::Module& module, llvm::ArrayRef<std::string> files,
                                       llvm::function_ref<void(const std::string&)> skip);

/// What the folder holds for just this module: zeros if it was never run, or has changed since.
llvm::Expected<SiteCounts> collected_counts(llvm::Module& module, llvm::StringRef folder);

}  // namespace cyclecast::branch
