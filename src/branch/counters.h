#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <cstdint>

namespace cyclecast::branch {

/// The first word of a file of counts: "cyccnt01", which ends in the format's version. One word
/// for each outcome of each site follows.
constexpr std::uint64_t counts_signature = 0x3130'746e'6363'7963;

/// Stores the module as FOLDER/HASH.bc, then makes it count its outcomes in FOLDER/HASH.counts.
/// `optnone` functions count only if `count_unoptimized`. On failure the module is unchanged.
llvm::Error insert_counters(llvm::Module& module, llvm::StringRef folder, bool count_unoptimized);

/// Makes the passes that follow skip the module's functions. The counts stay the same; the build
/// gets several times faster and the program slower.
void skip_optimization(llvm::Module& module);

}  // namespace cyclecast::branch
