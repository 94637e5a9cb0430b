#include "calibration/blocks/fit.h"

#include "blocks.h"
#include "calibration/blocks/llvm_mca.h"
#include "calibration/blocks/scores.h"

namespace cyclecast::testing {
namespace {

using training::Examples;

cost::FormCost cost_of(const cost::CpuModel& cpu, std::string_view form) {
  return cpu.cost(cpu.row_of(*x86::find_form(form)));
}

/// Blocks of multiplies, adds, xors and nops on random registers, labelled by `truth`.
Examples labelled_by(const cost::CpuModel& truth) {
  const std::array<std::string, 4> samples = {"480fafc0", "4801c0", "4831c0", "0f1fc0"};
  std::mt19937 random(1);
  x86::Decoder decoder;
  Examples examples;
  while (examples.size() < 1500) {
    Bytes code;
    for (unsigned left = 1 + random() % 6; left > 0; --left) {
      for (const std::uint8_t byte : from_hex(samples[random() % samples.size()]))
        code.push_back(byte);
      code.back() |= random() % 64;
    }
    examples.push_back(*training::make_example(code, 1, decoder));
  }
  const std::vector<float> cycles = training::predict_all(truth, examples);
  for (std::size_t i = 0; i < examples.size(); ++i) examples[i].cycles = cycles[i];
  return examples;
}

TEST(Fit, RecoversTheWidthOfACoreWhoseModelIsBorrowed) {
  const cost::CpuModel start = cost::unfitted_model("x86-64-v3");
  cost::CpuModel truth = start;
  truth.parameters.rename_width = 2;
  const Examples examples = labelled_by(truth);

  const cost::CpuModel fitted = training::fit(start, training::fitted_part(examples));
  const Examples held_out = training::held_out_part(examples);
  EXPECT_GT(training::score(held_out, training::predict_all(start, held_out)).mean_error, 0.05);
  EXPECT_LT(training::score(held_out, training::predict_all(fitted, held_out)).mean_error, 0.015);
  // A core's own width is documented, so no timing moves it.
  EXPECT_EQ(training::fit(cost::unfitted_model("haswell"), examples).parameters.rename_width, 4);
}

TEST(Fit, MovesNoFormEvenIfOneIsAtFault) {
  const cost::CpuModel start = cost::unfitted_model("skylake");
  cost::CpuModel truth = start;
  cost::FormCost multiply = cost_of(truth, "imul r64, r64");
  multiply.latency = multiply.destination_latency = 5;
  truth.assign(*x86::find_form("imul r64, r64"), truth.add_row(multiply));

  const cost::CpuModel fitted = training::fit(start, labelled_by(truth));
  for (std::size_t form = 0; form < x86::forms().size(); ++form)
    ASSERT_EQ(fitted.cost(fitted.row_of(form)), start.cost(start.row_of(form)));
}

TEST(Fit, DoesNotLearnFromAssists) {
  const cost::CpuModel start = cost::llvm_model("skylake");
  x86::Decoder decoder;
  Examples examples = labelled_by(start);
  const Examples assists(200, *training::make_example(from_hex("c4e2458c3f"), 250, decoder));
  examples.insert(examples.end(), assists.begin(), assists.end());
  EXPECT_EQ(training::predict_all(training::fit(start, examples), assists),
            training::predict_all(start, assists));
}

TEST(Split, HoldsOutAFifthAndNeverChanges) {
  std::string held_out;
  for (std::uint8_t byte = 0; byte < 16; ++byte)
    held_out += training::is_held_out(Bytes{0x48, 0x01, byte}) ? 'x' : '.';
  EXPECT_EQ(held_out, "...xx....x......");
  const Examples examples = labelled_by(cost::llvm_model("skylake"));
  const std::size_t count = training::held_out_part(examples).size();
  EXPECT_NEAR(count, examples.size() / 5.0, 60);
  EXPECT_EQ(training::fitted_part(examples).size(), examples.size() - count);
}

TEST(Scores, TauAgreesWithCountingEveryPair) {
  std::mt19937 random(1);
  std::vector<std::pair<float, float>> pairs(200);
  for (auto& [first, second] : pairs) second = (first = random() % 12) + random() % 9;
  double agreement = 0, firsts = 0, seconds = 0;
  for (const auto& [a, b] : pairs) {
    for (const auto& [c, d] : pairs) {
      agreement += ((a - c) * (b - d) > 0) - ((a - c) * (b - d) < 0);
      firsts += a != c;
      seconds += b != d;
    }
  }
  EXPECT_NEAR(training::kendall_tau(pairs), agreement / std::sqrt(firsts * seconds), 1e-9);
}

TEST(Scores, LeaveOutBlocksWithoutAPrediction) {
  const Examples examples = {{.cycles = 2}, {.cycles = 4}, {.cycles = 1}};
  const training::Scores scores = training::score(examples, std::vector<float>{3, 4, NAN});
  EXPECT_EQ(scores.blocks, 2);
  EXPECT_DOUBLE_EQ(scores.mean_error, 0.25);
  EXPECT_DOUBLE_EQ(scores.rms, std::sqrt(0.5));
}

TEST(LlvmMca, GivesEachBlockItsOwnAnswer) {
  const std::vector<Bytes> blocks = {from_hex("480fafc9"), from_hex("4801d1"),
                                     case_bytes("mix.hex")};
  EXPECT_THAT(training::run_llvm_mca(blocks, "skylake", 2).cycles,
              ::testing::Pointwise(::testing::FloatNear(0.2), {3, 1, 7}));
}

}  // namespace
}  // namespace cyclecast::testing
