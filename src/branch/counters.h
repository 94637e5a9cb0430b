#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace cyclecast::branch {

/// Stores the module as FOLDER/HASH.bc.
llvm::Error store_module(const llvm::Module& module, llvm::StringRef folder);

/// Stores the module as FOLDER/HASH.bc, then makes it count its outcomes in FOLDER/HASH.counts.
/// `optnone` functions count only if `count_unoptimized`. On failure the module is unchanged.
llvm::Error insert_counters(llvm::Module& module, llvm::StringRef folder, bool count_unoptimized);

/// Makes the passes that follow skip the module's functions. The counts stay the same; the build
/// gets several times faster and the program slower.
void skip_optimization(llvm::Module& module);

}  // namespace cyclecast::branch
