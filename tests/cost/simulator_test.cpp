// What the simulator knows beyond the bounds, and what an explanation says of it.
#include "blocks.h"

namespace cyclecast::testing {
namespace {

std::string times(int count, std::string_view hex) {
  std::string all;
  while (count-- > 0) all += hex;
  return all;
}

Model skylake_with(float cost::Parameters::* parameter, float value) {
  cost::CpuModel cpu = cost::shipped_model("cascadelake");
  cpu.parameters.*parameter = value;
  return cost::ModelAccess::wrap(std::make_shared<cost::CpuModel>(std::move(cpu)));
}

float simulated(const Model& model, const std::string& hex, Mode mode = Mode::automatic) {
  return Predictor(model).simulate(from_hex(hex), mode)->cycles;
}

Explanation explained(const char* cpu, const std::string& hex, const ExplainOptions& options = {}) {
  return *Predictor(shipped(cpu)).explain(from_hex(hex), options);
}

/// `mov eax, 1`, 30 dependent multiplies, and 100 times `lea rcx, [rax+rax]`, which wait for them.
std::string chain_with_readers() {
  return "b801000000" + times(30, "480fafc0") + times(100, "488d0c00");
}

TEST(Simulator, EachQueueLimitsTheOverlapOfIterations) {
  using P = cost::Parameters;
  // The fillers are a load, a store, an integer result and a vector result.
  for (const auto& [queue, filler] : {std::pair{&P::load_queue, "488b0f"},
                                      {&P::store_queue, "48890f"},
                                      {&P::integer_registers, "488d0c3f"},
                                      {&P::vector_registers, "c5f1efc2"},
                                      {&P::window, "90"}}) {
    const std::string hex = "b801000000" + times(15, "480fafc0") + times(20, filler);
    EXPECT_GT(simulated(skylake_with(queue, 16), hex), 45) << filler;
    EXPECT_LT(simulated(skylake_with(queue, 224), hex), 30) << filler;
  }
}

TEST(Simulator, SaysWhatTheCyclesAboveTheLargestBoundWereLostTo) {
  const Explanation explanation = explained("cascadelake", chain_with_readers());
  ASSERT_GT(explanation.contention, 20);
  EXPECT_EQ(explanation.losses.at(0).cause, "a full scheduler");
  float lost = 0;
  for (const Loss& loss : explanation.losses) lost += loss.cycles;
  EXPECT_NEAR(lost, explanation.contention, 0.01 * explanation.prediction.cycles);
  EXPECT_EQ(explanation.prediction.cycles, simulated(shipped("cascadelake"), chain_with_readers()));
}

TEST(Simulator, ItsTimelineRunsAtThePredictedPace) {
  for (const std::string& hex : {chain_with_readers(), std::string("480faf074883c708ffc975f4")}) {
    const Explanation explanation =
        explained("cascadelake", hex, {.timeline = true, .iterations = 41});
    const std::vector<TimelineRow>& rows = explanation.timeline.value().rows;
    const float pace =
        (rows.back().retired - rows[explanation.instructions.size() - 1].retired) / 40.0F;
    EXPECT_NEAR(pace / explanation.prediction.cycles, 1, 0.02);
  }
}

TEST(Simulator, NamesAFalseDependenceOnlyIfItCostsTime) {
  // popcnt rax, rbx; imul rax, rax
  const char* const hex = "f3480fb8c3480fafc0";
  EXPECT_THAT(
      explained("cascadelake", hex).advice,
      ::testing::AllOf(HasSubstr("`popcnt rax, rbx` at offset 0"), HasSubstr("xor: 2.00 cycles")));
  EXPECT_THAT(explained("znver3", hex).advice, ::testing::Not(HasSubstr("false dependence")));
  // A longer chain through rcx hides it.
  EXPECT_THAT(explained("cascadelake", hex + times(4, "480fafc9")).advice,
              ::testing::Not(HasSubstr("false dependence")));
}

TEST(Simulator, AlignmentCountsOnlyWhereTheAddressIsKnown) {
  const char* const loop = "4883c30175fa";  // add rbx, 1; jnz
  EXPECT_NEAR(explained("skylake", loop).prediction.cycles, 1, 0.01);
  EXPECT_NEAR(explained("skylake", loop, {.address = 0x1010}).prediction.cycles, 1, 0.01);
  const Explanation across = explained("skylake", loop, {.address = 0x103b});
  EXPECT_NEAR(across.prediction.cycles, 2, 0.01);
  EXPECT_THAT(across.advice, HasSubstr("JCC erratum"));
}

TEST(Simulator, AdvisesAgainstMixingSseWithAvx) {
  // vmulpd ymm5, ymm4, ymm4; addsd xmm6, xmm7
  EXPECT_THAT(explained("haswell", "c5dd59ecf20f58f7").advice, HasSubstr("vzeroupper"));
  EXPECT_LT(simulated(shipped("haswell"), "c5dd59ecc5f877f20f58f7"), 10);
}

TEST(Simulator, AGatherWaitsForOlderWorkUnderTheDownfallUpdate) {
  // Eight multiplies, a fresh mask, and vpgatherdd ymm0, [rsi + 4 * ymm2], ymm1.
  const std::string hex = "b801000000" + times(8, "480fafc0") + "c5f576c9c5f9efc0c4e275900496";
  EXPECT_LT(simulated(skylake_with(&cost::Parameters::gather_delay, 0), hex), 15);
  EXPECT_GT(simulated(skylake_with(&cost::Parameters::gather_delay, 6), hex), 25);
}

/// The cycles of these loops were timed on a Zen 3.
TEST(Simulator, SharesOutZensPortsAndRenamesItsMemory) {
  const std::string imul = "486bc303", lea = "488d0c13", mulx = "c4e2f3f6c3", move = "4889d8";
  const std::string cmovs = "480f42eb480f42f3", spill = "48891424", other_store = "48895c2408";
  const std::string ten_multiplies = times(10, "480fafd2"), reload = "488b1424";
  const std::pair<std::string, float> loops[] = {
      {times(20, imul + lea + lea), 20},
      {times(20, mulx + cmovs), 40},
      {times(6, "c4e3fbf0c303c4e3fbf0cb03") + times(143, move), 29.1},
      {spill + reload + ten_multiplies, 30},
      {spill + "48031424" + ten_multiplies, 38},
      {spill + times(12, other_store) + reload + ten_multiplies, 30},
      {spill + times(24, other_store) + reload + ten_multiplies, 36}};
  for (const auto& [body, cycles] : loops)
    EXPECT_NEAR(simulated(shipped("znver3"), body + "75fe", Mode::loop), cycles, 0.05 * cycles)
        << body;
}

TEST(Simulator, VectorLoadsRunAheadOfAFullSchedulerOnZen) {
  // Each of 60 additions has its own load. They are independent but for three registers.
  const std::string hex = times(20, "c5fdfe06c5f5fe4e20c5edfe5640");
  cost::CpuModel cpu = cost::shipped_model("znver3");
  cpu.parameters.vector_scheduler_size = 8;
  const auto with_queue = [&](float size) {
    cpu.parameters.vector_wait_queue = size;
    cpu.parameters.schedule_delay = 1;
    return simulated(cost::ModelAccess::wrap(std::make_shared<cost::CpuModel>(cpu)), hex);
  };
  EXPECT_NEAR(with_queue(64), 30, 1);
  EXPECT_GT(with_queue(0), 50);
}

TEST(CallMode, HasNoChainFromOneCallToTheNext) {
  const std::string body = times(8, "480faff6");  // imul rsi, rsi
  Predictor predictor(shipped("cascadelake"));
  const Prediction call = *predictor.simulate(from_hex(body + "c3"));
  EXPECT_EQ(call.mode, Mode::call);
  EXPECT_NEAR(call.cycles, 8, 1.5);
  EXPECT_NEAR(predictor.predict(from_hex(body + "c3"))->cycles, 8, 1.5);
  EXPECT_NEAR(predictor.simulate(from_hex(body))->cycles, 24, 0.01);
}

TEST(Calls, PayForTheReturnOfTheirCallee) {
  // Skylake takes two cycles for each jump that does not close a loop.
  const std::string call = "e800010000", jump = "e900010000", close = "ffcb75f0";
  Predictor predictor(shipped("skylake"));
  const Bytes calls = from_hex(times(4, call) + close), jumps = from_hex(times(8, jump) + close);
  EXPECT_NEAR(predictor.simulate(calls, Mode::loop)->cycles,
              predictor.simulate(jumps, Mode::loop)->cycles, 0.5);
  EXPECT_NEAR(predictor.predict(calls, Mode::loop)->cycles,
              predictor.predict(jumps, Mode::loop)->cycles, 0.5);
  EXPECT_THAT(explained("skylake", call).instructions.at(0).remarks,
              ::testing::Contains("with the callee's return"));
}

/// These were timed on a Zen 3.
TEST(Calls, TakeLongerThanJumpsOnZen3) {
  EXPECT_NEAR(simulated(shipped("znver3"), "e800010000ffcb75f7"), 5, 0.1);
  EXPECT_NEAR(simulated(shipped("znver3"), "e800010000e800010000ffcb75f2"), 9, 0.1);
}

TEST(Explanation, GivesTheLatencyOfAChainThatAvoidsTheLoad) {
  const Explanation explanation = explained("znver3", "f30f5807");  // addss xmm0, [rdi]
  EXPECT_NEAR(explanation.prediction.cycles, 3, 0.01);
  EXPECT_THAT(explanation.instructions.at(0).remarks, ::testing::Contains("3 without the load"));
}

TEST(FastModel, IsExactWhereOneResourceDominatesAndFeelsWorkNearIt) {
  Predictor predictor(shipped("cascadelake"));
  const auto cycles = [&](const std::string& hex) {
    return predictor.predict(from_hex(hex))->cycles;
  };
  const std::string chain = times(4, "480fafc0");
  EXPECT_EQ(cycles(chain), 12);
  const std::string addition = "488d0c3f";  // lea rcx, [rdi+rdi]
  EXPECT_LT(cycles(chain + times(14, addition)), cycles(chain + times(15, addition)));
  EXPECT_LT(cycles(chain + times(15, addition)), 13);
}

TEST(StoredNetwork, StillAnswersAtBothSpeeds) {
  const Model model = *Model::load(SOURCE_DIR "/tests/cost/with-network-2.model");
  Predictor predictor(model);
  EXPECT_FALSE(model.simulates());
  // The release that wrote the file predicted these.
  for (const auto& [hex, cycles] : {std::pair{"50480faf07504883c60150", 3.1},
                                    {"4883c601480faf0750504883c201504883c201", 3.071}}) {
    EXPECT_NEAR(predictor.predict(from_hex(hex))->cycles, cycles, 0.03);
    EXPECT_EQ(*predictor.simulate(from_hex(hex)), *predictor.predict(from_hex(hex)));
  }
}

}  // namespace
}  // namespace cyclecast::testing
