#include "branch/features/groups.h"
#include "branch/features/reach.h"

namespace cyclecast::branch {
namespace {

using namespace llvm;

void add_block(const Branch& branch, Row& row) {
  const FunctionFacts& function = branch.function;
  const BlockFacts& facts = function[branch.block];
  const DomTreeNode* node = function.dominators[branch.block];
  row.prefix = "";
  row.add("llvm_thirty_seconds", 0.5 + 32 * facts.llvm_probability);
  row.add("left_comes_first",
          function[branch.successor(0)].position < function[branch.successor(1)].position);
  const auto region_size = [&](unsigned side) {
    const BasicBlock* next = branch.successor(side);
    return function.is_exclusive(branch.block, next) ? function[next].dominated.instructions : 0;
  };
  row.add_share("left_share_of_regions", region_size(0), region_size(0) + region_size(1));
  row.prefix = "block_";
  row.add_count("size", facts.own.instructions);
  row.add_count("calls", facts.own.calls);
  row.add_count("stores", facts.own.stores);
  row.add_count("predecessors", facts.predecessors);
  row.add_count("depth", node ? node->getLevel() : 0);
  row.add_share("position", facts.position, function.block_count());
  row.add("always_runs",
          function.post_dominators.dominates(branch.block, &branch.block->getParent()->front()));
}

void add_loop(const Branch& branch, Row& row) {
  const Loop* loop = branch.loop;
  const LoopFacts facts = branch.function.loop_facts(loop);
  row.prefix = "loop_";
  row.add("depth", loop ? loop->getLoopDepth() : 0);
  row.add("tests_at_head", loop && loop->getHeader() == branch.block);
  row.add("always_tests",
          loop && branch.function.post_dominators.dominates(branch.block, loop->getHeader()));
  row.add_count("exits", facts.exits);
  row.add_count("size", facts.contents.instructions);
  row.add_count("calls", facts.contents.calls);
  row.add_count("stores", facts.contents.stores);
  row.add_count("branches", facts.contents.branches);
  row.add_count("inner_loops", loop ? facts.contents.loops - 1 : 0);
  row.add("indexes", facts.contents.has(indexes));
  row.add("computes_floats", facts.contents.has(computes_floats));
}

void add_function(const Branch& branch, Row& row) {
  const Function& function = *branch.block->getParent();
  const Contents& contents = branch.function[&function.front()].dominated;
  row.prefix = "function_";
  add_linkage_features(function, row);
  row.add("result", type_class(function.getReturnType()));
  row.add("arguments", function.arg_size());
  row.add_count("callers", branch.module.callable(&function).callers.size());
  row.add_count("size", contents.instructions);
  row.add_count("branches", contents.branches);
  row.add_count("loops", contents.loops);
  row.add_count("calls", contents.calls);
  row.add_count("stores", contents.stores);
  row.add("allocates", contents.has(allocates));
  row.add("releases", contents.has(releases));
  row.add("passes_text", contents.has(passes_text));
  row.add("calls_itself", contents.has(calls_itself));
}

/// The nearest block above that chooses, or null.
const BasicBlock* previous_choice(const FunctionFacts& function, const BasicBlock* block) {
  const DomTreeNode* node = function.dominators[block];
  for (int step = 0; step < reach::dominators && node && node->getIDom(); ++step) {
    node = node->getIDom();
    if (function[node->getBlock()].own.branches) return node->getBlock();
  }
  return nullptr;
}

/// 1 if `block` runs only when the test that ends `above` is true, 2 if only when false, else 0.
int side_under(const FunctionFacts& function, const BasicBlock* above, const BasicBlock* block) {
  for (const unsigned side : {0, 1}) {
    const BasicBlock* next = above->getTerminator()->getSuccessor(side);
    if (function.is_exclusive(above, next) && function.dominators.dominates(next, block))
      return 1 + side;
  }
  return 0;
}

void add_previous_tests(const Branch& branch, Row& row) {
  const FunctionFacts& function = branch.function;
  const BasicBlock* above = previous_choice(function, branch.block);
  const Test* test = above && function[above].test ? &*function[above].test : nullptr;
  const auto is_target = [&](unsigned side) {
    return test && is_contained(successors(above), branch.successor(side));
  };
  row.prefix = "previous_";
  row.add("is_switch", above && !test);
  row.add("side", test ? side_under(function, above, branch.block) : 0);
  row.add("relation", test ? relation_rank(test->predicate) : 0);
  row.add("constant", test ? value_class(test->other) : 0);
  row.add("origin", origin_of(test ? test->subject : nullptr));
  row.add("shares_target", is_target(0) ? 1 : 2 * is_target(1));
  row.add("tests_source", test && same_variable(test->subject, source_of(branch.test.subject)));
  row.add("tests_subject", test && same_variable(test->subject, branch.test.subject));
  row.add("tests_other", test && same_variable(test->other, branch.test.other));

  int same_subject = 0, guards = 0;
  for (int step = 0; step < reach::earlier_tests && above;
       ++step, above = previous_choice(function, above)) {
    if (!function[above].test) continue;
    same_subject += same_variable(function[above].test->subject, branch.test.subject);
    guards += !function.post_dominators.dominates(branch.block, above);
  }
  row.add("tests_of_subject", same_subject);
  row.add("guards", guards);
}

void add_peers(const Branch& branch, Row& row) {
  const PeerSummary peers = branch.peers.of(branch.test);
  // From 0, all on the right, over 10 to 20, all on the left. Few peers count for less.
  const auto lean = [&](int PeerSide::* kind) {
    return 10.5 + 10.0 * (peers.sides[0].*kind - peers.sides[1].*kind) / (peers.count + 1);
  };
  row.prefix = "peers_";
  row.add_count("count", peers.count);
  row.add("fail", lean(&PeerSide::fails));
  row.add("print", lean(&PeerSide::prints));
  row.add("leave", lean(&PeerSide::leaves));
  row.add("work", lean(&PeerSide::works));
}

}  // namespace

void add_linkage_features(const Function& function, Row& row) {
  row.add("linkage", function.hasLocalLinkage() ? 0 : 1 + !function.hasExternalLinkage());
  row.add("is_inline", function.hasFnAttribute(Attribute::InlineHint) ||
                           function.hasFnAttribute(Attribute::AlwaysInline));
}

void add_context_features(const Branch& branch, Row& row) {
  add_block(branch, row);
  add_loop(branch, row);
  add_function(branch, row);
  add_previous_tests(branch, row);
  add_peers(branch, row);
}

}  // namespace cyclecast::branch
