// The groups of features. "Left" is the successor taken when the condition is true.
//
// A stored model knows its features by name, so a name never changes its meaning. No feature may
// depend on the names of values, on debug information or on branch weights.
#pragma once

#include "branch/features/function_facts.h"
#include "branch/features/peers.h"
#include "branch/features/row.h"

namespace cyclecast::branch {

/// One of the blocks that a switch can go to.
struct SwitchTarget {
  const llvm::BasicBlock* block = nullptr;
  bool is_default = false;
  unsigned index = 0;
  unsigned cases = 0;  ///< That lead here.
  const llvm::ConstantInt* first_case = nullptr;
  unsigned smaller_cases = 0;  ///< Than the first.

  // Of the whole switch.
  unsigned target_count = 0;
  unsigned case_count = 0;
  std::uint64_t span = 0;  ///< From its least case to its greatest.
};

/// The default comes first.
std::vector<SwitchTarget> targets_of(const llvm::SwitchInst& choice);

/// A choice between two sides: a conditional branch, a select, or one target of a switch.
struct Branch {
  const llvm::Instruction& instruction;
  const llvm::BasicBlock* block;
  const llvm::Loop* loop;  ///< The innermost one around it, or null.
  const FunctionFacts& function;
  const ModuleFacts& module;
  const Peers& peers;
  Test test;
  std::array<const llvm::BasicBlock*, 2> sides;
  const SwitchTarget* target = nullptr;

  const llvm::Value* condition() const { return instruction.getOperand(0); }
  const llvm::BasicBlock* successor(unsigned side) const { return sides[side]; }
};

constexpr const char* side_prefix[] = {"left_", "right_"};

void add_paper_features(const Branch& branch, Row& row);
/// What is compared, and what the module says about its likely values.
void add_condition_features(const Branch& branch, Row& row);
/// The code that runs on one side only.
void add_region_features(const Branch& branch, unsigned side, Row& row);
/// Where one side leads.
void add_path_features(const Branch& branch, unsigned side, Row& row);
/// The loop, the function, the tests before and the same test elsewhere.
void add_context_features(const Branch& branch, Row& row);
/// What only switches and selects have.
void add_choice_features(const Branch& branch, Row& row);

/// Who can call the function, and whether it is declared inline. Calls have these features too.
void add_linkage_features(const llvm::Function& function, Row& row);

/// Orders predicates from "equal" through the inequalities to "not equal"; 0 is kept for none.
int relation_rank(llvm::CmpInst::Predicate predicate);

/// 1 negative, 2 minus one, 3 zero or null, 4 one, 5 larger, 6 any other constant, 7 a variable,
/// 8 a call's result; 0 for null.
int value_class(const llvm::Value* value);

/// 0 void, 1 bool, 2 to 5 integers of 8 to 64 bits, 6 pointer, 7 floating point, 8 the rest.
int type_class(const llvm::Type* type);

}  // namespace cyclecast::branch
