#pragma once

#include <span>

#include "calibration/blocks/examples.h"
#include "cost/linear/features.h"

namespace cyclecast::training {

using ExampleSpan = std::span<const Example>;

/// Shuffles the examples, moves the 70% to train on to the front, and returns their number.
/// A block's side depends only on its bytes and the seed. The other 30% include every block that
/// is_held_out, so that no kind of model has seen those. Throws Failure if none is left to train
/// on.
std::size_t split_70_30(Examples& examples, std::uint64_t seed);

/// The examples' forms, in the catalogue's order.
cost::linear::Vocabulary vocabulary_of(ExampleSpan examples);

/// The mean cycles per instruction: what a form that was never seen is taken to cost.
float fallback_cycles(ExampleSpan examples);

}  // namespace cyclecast::training
