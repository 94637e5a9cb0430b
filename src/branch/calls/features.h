// The features of a call, for training and for the plugin alike. Unlike those of a branch, they
// depend on the weights, which must have been written. They never depend on the program's names.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include <span>
#include <string>
#include <vector>

namespace cyclecast::branch {

const std::vector<std::string>& call_feature_names();

using TakeCall = llvm::function_ref<void(llvm::CallBase&, std::span<const std::uint8_t> features)>;

/// Calls `take` on each direct call of a function that the module defines, in order. It may change
/// metadata, and nothing else.
void describe_calls(llvm::Module& module, TakeCall take);

}  // namespace cyclecast::branch
