#include "branch/repair/signatures.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

#include "branch/sites.h"

namespace cyclecast::repair {
namespace {

using namespace llvm;

enum class Detail : std::uint8_t { operations, constants };

std::uint16_t short_hash(StringRef text) { return xxh3_64bits(text); }

/// Names are used in place of LLVM's numbers, which differ between its versions.
std::string operation_name(const Instruction& instruction) {
  std::string name = instruction.getOpcodeName();
  if (const auto* comparison = dyn_cast<CmpInst>(&instruction))
    name += CmpInst::getPredicateName(comparison->getPredicate());
  if (const auto* call = dyn_cast<CallBase>(&instruction); call && call->getCalledFunction())
    name += call->getCalledFunction()->getName();
  return name;
}

std::string expression_text(const Value* value, Detail detail, int depth = 4) {
  if (const auto* number = dyn_cast<ConstantInt>(value))
    return detail == Detail::constants ? toString(number->getValue(), 10, /*Signed=*/true) : "#";
  // Private names, such as those of string literals, are only serial numbers.
  if (const auto* global = dyn_cast<GlobalValue>(value))
    return global->hasPrivateLinkage() ? "@" : global->getName().str();
  if (isa<ConstantPointerNull>(value)) return "null";
  if (isa<Argument>(value)) return "argument";
  if (const auto* address = dyn_cast<GEPOperator>(value); address && depth > 0)
    return expression_text(address->getPointerOperand(), detail, depth - 1) +
           (detail == Detail::constants
                ? expression_text(address->getOperand(address->getNumOperands() - 1), detail, 0)
                : "");
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || depth == 0) return "?";
  std::string text = operation_name(*instruction) + '(';
  if (!isa<PHINode, CallBase>(instruction))
    for (const Value* operand : instruction->operand_values())
      text += expression_text(operand, detail, depth - 1) + ',';
  return text + ')';
}

/// These come and go with edits elsewhere, or with debug information.
bool is_incidental(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return isa<PHINode, AllocaInst, CastInst, GetElementPtrInst>(instruction) ||
         (intrinsic && intrinsic->isAssumeLikeIntrinsic());
}

/// PGO inserts empty blocks on some edges, but only in the functions that match the profile.
const BasicBlock* past_empty_blocks(const BasicBlock* block) {
  constexpr int most_steps = 4;
  for (int i = 0; i < most_steps && isa<BranchInst>(block->front()); ++i)
    if (const BasicBlock* next = block->getSingleSuccessor()) block = next;
  return block;
}

class Signer {
 public:
  Signature of_instruction(const Instruction& site) {
    const auto* call = dyn_cast<CallBase>(&site);
    const Value* condition = call ? call->getCalledOperand() : site.getOperand(0);
    const auto* comparison = dyn_cast<CmpInst>(condition);
    const auto side = [&](unsigned index) {
      if (isa<BranchInst>(site)) return contents(past_empty_blocks(site.getSuccessor(index)));
      if (call)
        return short_hash(std::to_string(index == 0 ? call->arg_size() : call->use_empty()));
      return short_hash(expression_text(site.getOperand(index + 1), Detail::operations));
    };
    return {short_hash(site.getOpcodeName() + (comparison ? operation_name(*comparison) : "")),
            short_hash(expression_text(condition, Detail::operations)),
            short_hash(expression_text(condition, Detail::constants)),
            contents(site.getParent()),
            side(0),
            side(1)};
  }

  Signature of_target(const Instruction& jump, unsigned edge, const BasicBlock& target) {
    std::string following;
    for (const BasicBlock* next : successors(&target))
      following += std::to_string(contents(past_empty_blocks(next))) + ',';
    const auto* choice = dyn_cast<SwitchInst>(&jump);
    const std::string label =
        choice && edge > 0 ? expression_text((choice->case_begin() + (edge - 1))->getCaseValue(),
                                             Detail::constants)
                           : std::to_string(edge) + '.';
    return {short_hash(jump.getOpcodeName()),
            contents(&target),
            contents(&target, Detail::constants),
            short_hash(expression_text(jump.getOperand(0), Detail::operations)),
            short_hash(label),
            short_hash(following)};
  }

 private:
  std::uint16_t contents(const BasicBlock* block, Detail detail = Detail::operations) {
    const auto [entry, is_new] = hashes_[detail == Detail::constants].try_emplace(block);
    if (!is_new) return entry->second;
    std::string text;
    for (const Instruction& instruction : *block) {
      if (is_incidental(instruction)) continue;
      text += operation_name(instruction) + ' ';
      if (detail == Detail::constants && !instruction.isTerminator())
        for (const Value* operand : instruction.operand_values())
          text += expression_text(operand, detail, 1);
    }
    return entry->second = short_hash(text);
  }

  std::array<DenseMap<const BasicBlock*, std::uint16_t>, 2> hashes_;
};

}  // namespace

std::vector<SignedSite> signed_sites(Function& function) {
  DenseMap<const BasicBlock*, MapVector<Instruction*, SmallVector<unsigned, 1>>> jumps_to;
  for (BasicBlock& block : function)
    if (isa<SwitchInst, IndirectBrInst>(block.getTerminator()))
      for (const auto [edge, target] : enumerate(successors(&block)))
        jumps_to[past_empty_blocks(target)][block.getTerminator()].push_back(edge);

  Signer signer;
  std::vector<SignedSite> sites;
  for (BasicBlock& block : function) {
    for (const auto& [jump, edges] : jumps_to[&block])
      sites.push_back({jump, edges, signer.of_target(*jump, edges.front(), block)});
    for (Instruction& instruction : block) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if ((call && call->isIndirectCall()) ||
          (!isa<SwitchInst>(instruction) && branch::outcome_count(instruction) > 0))
        sites.push_back({&instruction, {}, signer.of_instruction(instruction)});
    }
  }
  return sites;
}

}  // namespace cyclecast::repair
