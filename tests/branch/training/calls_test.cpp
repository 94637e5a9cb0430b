#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/SourceMgr.h>

#include <set>

#include "branch/calls/features.h"
#include "branch/calls/frequencies.h"
#include "branch/calls/heat.h"
#include "branch/training/block_runs.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

class Calls : public ::testing::Test {
 protected:
  const llvm::BasicBlock* block(const char* function, const char* name) const {
    return cast<llvm::BasicBlock>(
        module->getFunction(function)->getValueSymbolTable()->lookup(name));
  }

  llvm::LLVMContext context;
  llvm::SMDiagnostic fault;
  // The loop has ten iterations, and one in four calls `step`.
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(R"(
    declare i1 @ask()
    define internal void @leaf() {
    only:
      ret void
    }
    define internal void @step() {
    only:
      call void @leaf()
      call void @leaf()
      ret void
    }
    define void @walk(i1 %rare) {
    entry:
      br label %head
    head:
      br i1 %rare, label %work, label %latch, !prof !{!"branch_weights", i32 1, i32 3}
    work:
      call void @step()
      br label %latch
    latch:
      %again = call i1 @ask()
      br i1 %again, label %head, label %exit, !prof !{!"branch_weights", i32 9, i32 1}
    exit:
      ret void
    }
    define void @forever() {
    only:
      call void @forever()
      ret void
    })",
                                                                         fault, context);
};

TEST_F(Calls, FrequenciesMultiplyAlongTheCallGraph) {
  const branch::Frequencies frequencies(*module);
  const branch::FunctionFrequencies leaf = frequencies.of(module->getFunction("leaf"));
  EXPECT_NEAR(leaf.entries, 10 * 0.25 * 2, 0.01);
  EXPECT_EQ(leaf.loops_above, 1U);
  EXPECT_EQ(leaf.depth, 2U);
  EXPECT_NEAR(frequencies.of(module->getFunction("step")).instructions_with_callees, 5, 0.01);
  const branch::FunctionFrequencies forever = frequencies.of(module->getFunction("forever"));
  EXPECT_EQ(forever.entries, 1);
  EXPECT_EQ(forever.cycle_size, 1U);
}

TEST_F(Calls, OfDefinedFunctionsGetEachFeatureAndAHeat) {
  const std::vector<std::string>& names = branch::call_feature_names();
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
  branch::write_heat(*module, branch::embedded_heat_model());
  int calls = 0;
  branch::describe_calls(*module, [&](llvm::CallBase& call, auto features) {
    ++calls;
    EXPECT_EQ(features.size(), names.size());
    EXPECT_GT(branch::heat_of(call), 0);
    EXPECT_LT(branch::heat_of(call), 1);
  });
  EXPECT_EQ(calls, 4);
}

TEST_F(Calls, TheCountsOfBranchesGiveThoseOfBlocks) {
  branch::SiteCounts counts;
  counts[block("walk", "head")->getTerminator()] = {7, 93};
  counts[block("walk", "latch")->getTerminator()] = {96, 4};
  const branches::BlockRuns runs = branches::block_runs(*module, counts);
  EXPECT_EQ(runs.lookup(block("walk", "entry")), 4);
  EXPECT_EQ(runs.lookup(block("walk", "work")), 7);
  EXPECT_EQ(runs.lookup(block("leaf", "only")), 14);
  EXPECT_FALSE(runs.contains(block("forever", "only")));
}

}  // namespace
}  // namespace cyclecast::testing
