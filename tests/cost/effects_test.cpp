// One block for each hardware effect that the model knows.
#include "blocks.h"
#include "cost/explain/explanation.h"
#include "x86/decoder.h"

namespace cyclecast::testing {
namespace {

Prediction predict(const Model& model, const Bytes& code) {
  const Result<Prediction> result = Predictor(model).predict(code);
  EXPECT_TRUE(result) << to_hex(code);
  return result ? *result : Prediction{};
}

/// The simulator and the bounds must both know each effect.
float largest_bound(std::string_view cpu, const Bytes& code) {
  Predictor predictor(llvm_tables(cpu));
  const Explanation explanation = *predictor.explain(code);
  const float largest = std::ranges::max(explanation.bounds, {}, &Bound::cycles).cycles;
  // Conflicts for ports may add to it.
  for (const float cycles : {explanation.prediction.cycles, predictor.predict(code)->cycles})
    EXPECT_THAT(cycles / largest, ::testing::FloatNear(1.25, 0.35)) << to_hex(code);
  return largest;
}

float cycles(std::string_view cpu, std::string_view hex) {
  return largest_bound(cpu, from_hex(hex));
}

float case_cycles(std::string_view cpu, std::string_view name) {
  return largest_bound(cpu, case_bytes(name));
}

Bottleneck bottleneck(std::string_view cpu, std::string_view hex) {
  return predict(llvm_tables(cpu), from_hex(hex)).bottleneck;
}

TEST(Renaming, IdiomsCutChains) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_zero_idiom.hex"), 1);
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_not_zero_idiom.hex"), 4);
  EXPECT_FLOAT_EQ(case_cycles("alderlake", "pred_vector_zero_idiom.hex"), 1);
  EXPECT_LT(cycles("skylake", "660ff4c0660f76c0"), 2);  // pmuludq xmm0, xmm0; pcmpeqd xmm0, xmm0
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_sbb_self.hex"), 4);
  EXPECT_LT(case_cycles("znver3", "pred_sbb_self.hex"), 2);
}

TEST(Renaming, MovesAreEliminatedWhereTheCoreDoesIt) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_move_elimination.hex"), 3);
  EXPECT_FLOAT_EQ(case_cycles("icelake-client", "pred_move_elimination.hex"), 5);
}

TEST(Renaming, FalseDependencesAndMerges) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_popcnt_false_dep.hex"), 6);
  EXPECT_NEAR(case_cycles("znver3", "pred_popcnt_false_dep.hex"), 1, 0.1);
  EXPECT_FLOAT_EQ(cycles("znver3", "480fafc988d1"), 4);  // imul rcx, rcx; mov cl, dl
}

TEST(Renaming, TheStackEngineMovesRsp) {
  EXPECT_NE(bottleneck("skylake", "585b595a"), Bottleneck::dependences);  // Four pops.
  EXPECT_FLOAT_EQ(cycles("skylake", "585b595a"), 2);
}

TEST(Chains, RunThroughSingleFlags) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_carry_across_dec.hex"), 5);
}

TEST(Chains, DoNotIncludeALoadWhoseAddressIsReady) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_rip_load_op.hex"), 5);
  EXPECT_FLOAT_EQ(cycles("skylake", "488b0408"), 5);  // mov rax, [rax+rcx]
}

TEST(Chains, AreQuickerThroughAPointerThatWasJustLoaded) {
  EXPECT_FLOAT_EQ(cycles("skylake", "488b00"), 4);  // mov rax, [rax]
}

TEST(Chains, CanSpanSeveralIterations) {
  // imul rdx, rax, 3; mov rax, rcx; mov rcx, rdx: one multiply in every two iterations.
  EXPECT_FLOAT_EQ(cycles("znver3", "486bd0034889c84889d1"), 1.5);
  // Five vmulsd into xmm4, starting from xmm0, then xmm0 to xmm3 each take the next. 15 cycles in
  // every four iterations.
  EXPECT_FLOAT_EQ(
      cycles("znver3", "c5fb59e7c5db59e7c5db59e7c5db59e7c5db59e70f28c10f28ca0f28d30f28dc"),
      15.0 / 4);
}

TEST(Chains, FollowTheX87Stack) {
  EXPECT_FLOAT_EQ(cycles("skylake", "d906dec1"), 3);      // fld [rsi]; faddp
  EXPECT_FLOAT_EQ(cycles("skylake", "d906d8c0ddd8"), 1);  // fld [rsi]; fadd st0, st0; fstp st0
}

TEST(Memory, ChainsRunThroughTheSameAddressOnly) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_memory_chain.hex"), 7.5);
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_memory_no_chain.hex"), 1);
  // lea rsi, [rdi+8]; mov rcx, [rsi]; imul rcx, rcx; mov [rdi+8], rcx
  EXPECT_FLOAT_EQ(cycles("skylake", "488d7708488b0e480fafc948894f08"), 7.5);
  // add qword [rdi], 1; add rdi, 8
  EXPECT_LT(cycles("skylake", "488307014883c708"), 2);
}

TEST(Memory, ARecurrenceIsDividedByItsDistance) {
  // mov rcx, [rdi-D]; imul rcx, rcx; mov [rdi], rcx; add rdi, 8; jnz start
  EXPECT_FLOAT_EQ(cycles("skylake", "488b4ff8480fafc948890f4883c70875ef"), 7.5);
  EXPECT_FLOAT_EQ(cycles("skylake", "488b4ff0480fafc948890f4883c70875ef"), 7.5 / 2);
}

TEST(Memory, AWideLoadAfterANarrowStoreStalls) {
  EXPECT_GT(case_cycles("skylake", "pred_forwarding_stall.hex"), 10);
  EXPECT_LT(cycles("skylake", "48890f8b4f04"), 6);  // mov [rdi], rcx; mov ecx, [rdi+4]
}

TEST(Memory, NeighbouringStoresLeaveTogether) {
  EXPECT_LT(cycles("znver3", "48890f48894f08"), 1.1);      // To [rdi] and [rdi+8].
  EXPECT_FLOAT_EQ(cycles("znver3", "48890f48894f40"), 2);  // To [rdi] and [rdi+64].
}

TEST(Memory, ANarrowStoreIsSlowToRevisit) {
  EXPECT_FLOAT_EQ(cycles("znver3", "880f48894f40"), 5);  // A byte to [rdi], and then [rdi+64].
  EXPECT_LT(cycles("znver3", "880f48894f08"), 1.1);      // The same with [rdi+8].
}

TEST(Chains, RunThroughBothSourcesOfAnAvxInstruction) {
  EXPECT_FLOAT_EQ(cycles("skylake", "c5f859c1"), 4);  // vmulps xmm0, xmm0, xmm1
  EXPECT_FLOAT_EQ(cycles("skylake", "c5f059c0"), 4);  // vmulps xmm0, xmm1, xmm0
  EXPECT_LT(cycles("skylake", "c5f059c2"), 1);        // vmulps xmm0, xmm1, xmm2
}

TEST(FrontEnd, LongInstructionsLimitStraightCodeButNotLoops) {
  const std::string moves = "48b8010000000100000048b90100000001000000";  // Two of ten bytes.
  EXPECT_FLOAT_EQ(cycles("skylake", moves), 1.25);
  EXPECT_EQ(bottleneck("skylake", moves), Bottleneck::predecode);
  EXPECT_FLOAT_EQ(cycles("skylake", moves + "75ea"), 1);
  EXPECT_GT(cycles("skylake", "6681c13412"), 3);  // add cx, 0x1234 stalls the predecoder.
}

TEST(FrontEnd, NopsTakeRenameSlots) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_issue_width.hex"), 3);
}

TEST(FrontEnd, ACompareFusesWithItsJump) {
  // Three nops, cmp and jnz are four slots. With a fourth nop between the two, they are six.
  EXPECT_FLOAT_EQ(cycles("skylake", "9090904839fa75f8"), 1);
  EXPECT_FLOAT_EQ(cycles("skylake", "9090904839fa9075f7"), 1.5);
}

TEST(Ports, SetsAndUnpipelinedUnits) {
  EXPECT_FLOAT_EQ(case_cycles("skylake", "pred_fma_ports.hex"), 6);
  EXPECT_EQ(bottleneck("skylake", "c5f55ec2"), Bottleneck::ports);  // vdivpd ymm0, ymm1, ymm2
  EXPECT_GE(cycles("skylake", "c5f55ec2"), 4);
}

TEST(Prediction, HasAModeAndALatency) {
  const Prediction loop = predict(llvm_tables("skylake"), case_bytes("mix.hex"));
  EXPECT_EQ(loop.mode, Mode::loop);
  EXPECT_FLOAT_EQ(loop.cycles, 6);
  EXPECT_FLOAT_EQ(loop.latency, 11);
  EXPECT_EQ(predict(llvm_tables("skylake"), from_hex("907500")).mode, Mode::unrolled);
}

TEST(Prediction, SaysWhenACostIsAGuess) {
  EXPECT_TRUE(predict(llvm_tables("skylake"), from_hex("f0ff0f")).has_placeholder);   // lock dec
  EXPECT_FALSE(predict(llvm_tables("skylake"), from_hex("f6c301")).has_placeholder);  // test bl, 1
}

TEST(Explanation, MarksOnlyTheSlowestCycle) {
  const Bytes code = case_bytes("mix.hex");
  const Explanation explanation = *Predictor(llvm_tables("skylake")).explain(code);
  std::string marks;
  for (const auto& instruction : explanation.instructions)
    marks += instruction.is_critical ? '*' : '.';
  EXPECT_EQ(marks, "..*****..");
}

}  // namespace
}  // namespace cyclecast::testing
