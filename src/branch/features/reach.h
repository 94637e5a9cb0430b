// How far the features look. Each search is bounded so that the plugin's time stays linear in the
// module's size, and what lies farther off says little about a branch. The shipped model was
// trained with these values: after a change, extract the features and train again.
#pragma once

namespace cyclecast::branch::reach {

/// These bound the search for the values that a test's subject can get.
constexpr int polled_values = 48, polled_depth = 3;
/// An address is followed through this many loads, offsets or operands.
constexpr int address_depth = 4;
/// The earlier tests of a branch are sought among this many dominators each.
constexpr int dominators = 8, earlier_tests = 6;
/// A side of a branch is followed through this many blocks, and this many merges in each.
constexpr int path_blocks = 12, merges_per_block = 8;
constexpr int unconditional_jumps = 16;
constexpr int chained_tests = 8;
/// The uses of a test's operands are sought among a side's first instructions.
constexpr int first_instructions = 48;
constexpr int callers = 12;
/// An error message says so in its first line.
constexpr int message_length = 80;

}  // namespace cyclecast::branch::reach
