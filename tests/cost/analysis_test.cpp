// Explanations, timelines and the search cost, through the public C++ and C interfaces.
#include <cyclecast/cyclecast.h>

#include <set>

#include "blocks.h"

namespace cyclecast::testing {
namespace {

/// A loop of `imul rax, [rdi]`, `add rdi, 8`, `dec ecx` and `jnz`.
Bytes product_loop() { return from_hex("480faf074883c708ffc975f4"); }

Explanation explained(const Bytes& code, const ExplainOptions& options = {}) {
  return *Predictor(shipped("cascadelake")).explain(code, options);
}

TEST(Analysis, NamesTheChainAndWhatWouldLimitTheLoopWithoutIt) {
  const Explanation explanation = explained(product_loop());
  EXPECT_EQ(explanation.prediction.cycles, 3);
  EXPECT_THAT(explanation.critical_chain, ::testing::ElementsAre(0));
  EXPECT_TRUE(explanation.chain_is_carried);
  EXPECT_EQ(explanation.next_bound.cycles, 1);
  EXPECT_THAT(explanation.advice, HasSubstr("1.00 cycles"));
  const ExplainedInstruction& multiply = explanation.instructions.at(0);
  EXPECT_EQ(multiply.form, "imul r64, m64");
  EXPECT_EQ(multiply.layer, Layer::measured);
  EXPECT_THAT(multiply.ports, ::testing::AllOf(HasSubstr("p1"), HasSubstr("p2/p3")));
}

TEST(Analysis, TakesAnAssumedLatencyAndASlowerLoad) {
  EXPECT_EQ(explained(product_loop(), {.assumed_latencies = {{0, 40}}}).prediction.cycles, 40);
  Predictor slower(*shipped("znver3").with_load_latency(14));
  EXPECT_EQ(slower.predict(from_hex("488b00"))->cycles, 14);
  EXPECT_FALSE(shipped("znver3").with_load_latency(-1));
}

TEST(Analysis, ACallLeavesTheStackPointerWhereItWas) {
  // The loop is `mov [rsp], edi`, `mov [rsp+8], rsi`, `call`, `mov rax, [rsp+8]`, `dec` and `jnz`.
  // With rsp left lower, the load would meet the narrow store, and fail to forward.
  const Explanation loop = explained(from_hex("893c244889742408e800010000488b44240848ffcb75e9"));
  EXPECT_EQ(loop.prediction.bottleneck, Bottleneck::branches);
  EXPECT_NEAR(loop.prediction.cycles, 5, 0.01);
}

TEST(Timeline, ShowsEachMultiplyWaitingForTheOneBefore) {
  const Timeline timeline =
      explained(product_loop(), {.timeline = true, .iterations = 3}).timeline.value_or(Timeline{});
  ASSERT_EQ(timeline.rows.size(), 12);
  EXPECT_NEAR(timeline.pace, 3, 0.01);
  EXPECT_EQ(timeline.note, "");
  EXPECT_EQ(timeline.rows[4].finished - timeline.rows[0].finished, 3);
  EXPECT_EQ(timeline.rows[4].wait, Wait::operand);
  EXPECT_EQ(timeline.rows[4].producer, 0);
}

TEST(Timeline, OfRandomCodeKeepsOrderAndThePredictedPace) {
  std::mt19937 random(1);
  Predictor predictor(shipped("sapphirerapids"));
  int simulated = 0;
  for (int block = 0; block < 60; ++block) {
    const Bytes code = random_code(random, 1 + random() % 8);
    // Microcode of hundreds of micro-ops would only make the test slow.
    if (const auto fast = predictor.predict(code); !fast || fast->cycles > 40) continue;
    const auto explanation = predictor.explain(code, {.timeline = true});
    ++simulated;
    SCOPED_TRACE(to_hex(code));
    const Timeline timeline = explanation->timeline.value_or(Timeline{});
    const TimelineRow* before = &timeline.rows.at(0);
    for (const TimelineRow& row : timeline.rows) {
      ASSERT_TRUE(std::ranges::is_sorted(
          std::array{before->issued, row.issued, row.started, row.finished, row.retired}));
      ASSERT_LE(before->retired, row.retired);
      before = &row;
    }
    EXPECT_EQ(timeline.pace, explanation->prediction.cycles);
  }
  EXPECT_GT(simulated, 15);
}

TEST(SearchCost, MovesWithAnEditThatLeavesTheCyclesAlone) {
  Predictor predictor(shipped("cascadelake"));
  const Bytes alone = from_hex("480fafc0"), with_more = from_hex("480fafc0488d1c11");
  ASSERT_EQ(predictor.simulate(alone)->cycles, predictor.simulate(with_more)->cycles);
  EXPECT_LT(*predictor.search_cost(alone), *predictor.search_cost(with_more));
  EXPECT_NEAR(*predictor.search_cost(alone), 3, 0.3);
}

TEST(CApi, ExplainsAsTheCppOneDoes) {
  cyclecast_model* model =
      cyclecast_model_load(SOURCE_DIR "/models/cores/haswell.model", nullptr, 0);
  cyclecast_predictor* predictor = cyclecast_predictor_new(model);
  const Bytes code = product_loop();
  const cyclecast_explanation* explanation =
      cyclecast_explain(predictor, code.data(), code.size(), 2, nullptr, 0);
  EXPECT_GT(cyclecast_search_cost(predictor, code.data(), code.size()).cost, 3);
  cyclecast_predictor_free(predictor);
  cyclecast_model_free(model);
  ASSERT_NE(explanation, nullptr);
  EXPECT_STREQ(explanation->prediction.bottleneck, "dependences");
  EXPECT_STREQ(explanation->instructions[0].layer, "measured");
  EXPECT_EQ(explanation->critical_chain_length, 1);
  EXPECT_EQ(explanation->timeline_row_count, 8);
  cyclecast_explanation_free(explanation);
}

TEST(CApi, ANullHandleIsAnError) {
  const Bytes code = product_loop();
  std::array<char, 100> message{};
  EXPECT_EQ(cyclecast_predictor_new(cyclecast_model_for_cpu("typo", nullptr, 0)), nullptr);
  EXPECT_STREQ(cyclecast_model_cpu(nullptr), "");
  EXPECT_EQ(cyclecast_predict(nullptr, code.data(), code.size()).status, CYCLECAST_NULL_ARGUMENT);
  EXPECT_EQ(cyclecast_search_cost(nullptr, code.data(), code.size()).status,
            CYCLECAST_NULL_ARGUMENT);
  EXPECT_EQ(cyclecast_decode(nullptr, code.data(), code.size(), nullptr, 0).status,
            CYCLECAST_NULL_ARGUMENT);
  EXPECT_EQ(cyclecast_explain(nullptr, code.data(), code.size(), 0, message.data(), message.size()),
            nullptr);
  EXPECT_THAT(message.data(), HasSubstr("null"));
}

}  // namespace
}  // namespace cyclecast::testing
