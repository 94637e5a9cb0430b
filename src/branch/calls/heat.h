// A call's heat is the model's estimate of how often it runs, compared with the whole program's
// work. It is predicted before any inlining and stays with the call as metadata.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include <optional>

#include "learn/trees/ensemble.h"

namespace cyclecast::branch {

/// What the model learns, for a call with so many runs for each instruction that the program runs.
/// It is 0 up to one in ten million, and rises with the logarithm to 1 at one in ten thousand.
float heat_of_share(double share);

/// The model that is compiled in, ready for the rows of `describe_calls`.
trees::Ensemble embedded_heat_model();

/// Gives a heat to each call that `describe_calls` finds.
void write_heat(llvm::Module& module, const trees::Ensemble& model);

std::optional<float> heat_of(const llvm::CallBase& call);

}  // namespace cyclecast::branch
