#pragma once

#include <llvm/IR/PassManager.h>

namespace cyclecast::branch {

/// Makes LLVM's inliner go by the heat of each call. It decides as usual where a call has none.
void register_inlining_by_heat(llvm::ModuleAnalysisManager& analyses);

}  // namespace cyclecast::branch
