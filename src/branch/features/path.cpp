// Follows one side of a branch for as long as its way is certain. On the way each phi takes the
// value of the edge that was used, which decides the tests that clang emits for `&&` and for
// leaving a scope, and shows what the side makes the function return.
#include "branch/features/groups.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

enum class Ending { too_long, choice, other_side, new_loop, next_iteration, returns, dead_end };

struct Path {
  Ending ending = Ending::too_long;
  const BasicBlock* last = nullptr;
  Contents contents;
  unsigned blocks = 0;
  bool leaves_loop = false;
  const Value* first_merged = nullptr;  ///< The value that it first gives to a phi.
  const Value* result = nullptr;
  SmallDenseMap<const Value*, const Value*, 16> merged;

  const Value* resolve(const Value* value) const {
    const Value* known = merged.lookup(value);
    return known ? known : value;
  }
};

void take_edge(const FunctionFacts& function, const BasicBlock* from, const BasicBlock* to,
               Path& path) {
  int budget = reach::merges_per_block;
  for (const PHINode& merge : to->phis()) {
    const Value* incoming = function.incoming(merge, from);  // A select's sides have none.
    if (--budget < 0 || !incoming) break;
    const Value* value = path.resolve(incoming);
    path.merged[&merge] = value;
    if (isa<UndefValue>(value)) continue;
    if (!path.first_merged || (isa<Constant>(value) && !isa<Constant>(path.first_merged)))
      path.first_merged = value;
  }
}

const BasicBlock* certain_successor(const Branch& branch, const Path& path) {
  const Instruction* terminator = path.last->getTerminator();
  if (const std::optional<Test>& test = branch.function[path.last].test) {
    const std::optional<bool> outcome = test->outcome_for(path.resolve(test->subject));
    return outcome ? terminator->getSuccessor(!*outcome) : nullptr;
  }
  if (const auto* choice = dyn_cast<SwitchInst>(terminator)) {
    const auto* value = dyn_cast<ConstantInt>(path.resolve(choice->getCondition()));
    return value ? branch.function.target_for(*choice, *value) : nullptr;
  }
  return only_way_on(path.last);
}

Path follow(const Branch& branch, unsigned side) {
  const FunctionFacts& function = branch.function;
  Path path;
  path.last = branch.block;
  const auto end = [&](Ending ending) {
    path.ending = ending;
    return std::move(path);
  };
  for (const BasicBlock* next = branch.successor(side); path.blocks < reach::path_blocks;
       ++path.blocks) {
    take_edge(function, path.last, next, path);
    path.leaves_loop |= function.exits_loop(branch.block, next);
    const BasicBlock* from = std::exchange(path.last, next);
    if (function.is_back_edge(from, next)) return end(Ending::next_iteration);
    if (function.enters_loop(from, next)) return end(Ending::new_loop);
    path.contents += function[next].own;
    if (const auto* exit = dyn_cast<ReturnInst>(next->getTerminator())) {
      if (exit->getReturnValue()) path.result = path.resolve(exit->getReturnValue());
      return end(Ending::returns);
    }
    if (succ_empty(next)) return end(Ending::dead_end);
    next = certain_successor(branch, path);
    if (!next)
      return end(path.last == branch.successor(!side) ? Ending::other_side : Ending::choice);
  }
  return path;
}

/// The test at the end of the path, and how it is chained to this one.
void add_next_test(const Branch& branch, unsigned side, const Path& path, Row& row) {
  const FunctionFacts& function = branch.function;
  const BlockFacts& facts = function[path.last];
  const Test* next = facts.test ? &*facts.test : nullptr;
  const auto target = [&](unsigned index) {
    return path.last->getTerminator()->getSuccessor(index);
  };
  const BasicBlock* other_side = branch.successor(!side);
  const int shared = !next ? 0 : target(0) == other_side ? 1 : 2 * (target(1) == other_side);
  row.add("next_relation", next ? relation_rank(next->predicate) : 0);
  row.add("next_constant", next ? value_class(next->other) : 0);
  row.add("next_origin", origin_of(next ? next->subject : nullptr));
  row.add("next_tests_subject", !next ? 0
                                : same_variable(branch.test.subject, next->subject)
                                    ? 2
                                    : same_variable(branch.test.subject, source_of(next->subject)));
  row.add("next_shares_target", shared);
  row.add_share("next_llvm_probability", facts.llvm_probability, next != nullptr);

  // In `a && b && c` the code that all the tests guard says more than the next test does.
  const BasicBlock* guarded = path.last;
  int chained = 0;
  for (; chained < reach::chained_tests && function[guarded].test &&
         is_contained(successors(guarded), other_side);
       ++chained)
    guarded = guarded->getTerminator()->getSuccessor(guarded->getTerminator()->getSuccessor(0) ==
                                                     other_side);
  const BlockFacts& body = function[guarded];
  row.add("chain_length", chained);
  row.add_count("chain_body_size", chained ? body.dominated.instructions : 0);
  row.add("chain_body_fails", chained && (body.dead_end || body.own.has(passes_error_text) ||
                                          body.own.has(uses_error_stream)));
}

}  // namespace

void add_path_features(const Branch& branch, unsigned side, Row& row) {
  const FunctionFacts& function = branch.function;
  const Path path = follow(branch, side);
  const int distance = function[branch.successor(side)].position - function[branch.block].position;
  row.prefix = side_prefix[side];
  row.add_count("blocks_ahead", std::max(distance, 0));
  row.add("path_ending", path.ending);
  row.add("path_blocks", path.blocks);
  row.add_count("path_size", path.contents.instructions);
  row.add_count("path_calls", path.contents.calls);
  row.add_count("path_stores", path.contents.stores);
  row.add("path_releases", path.contents.has(releases));
  row.add("path_leaves_loop", path.leaves_loop);
  row.add("path_result", value_class(path.result));
  row.add("path_returns_subject", path.result && without_casts(path.result) == branch.test.subject);
  row.add("path_merges", value_class(path.first_merged));
  const Value* merged = path.first_merged ? without_casts(path.first_merged) : nullptr;
  row.add("path_merges_operand", same_variable(branch.test.subject, merged)
                                     ? 2
                                     : merged && (merged == branch.test.other ||
                                                  same_variable(branch.test.other, merged)));
  row.add_count("path_then_size", function[path.last].dominated.instructions);
  add_next_test(branch, side, path, row);
}

}  // namespace cyclecast::branch
