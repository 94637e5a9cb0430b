#include "calibration/linear/fit.h"

#include "calibration/blocks/scores.h"
#include "calibration/linear/support_vector_fit.h"
#include "cost/linear/files.h"
#include "testing.h"
#include "timing/random.h"

namespace cyclecast::testing {
namespace {

using namespace training;
using cost::linear::Extra;

/// Each is a chain of its own: add rax, rax; imul rcx, rcx; not rdx; sqrtsd xmm0, xmm0.
constexpr std::array instructions = {"4801c0", "480fafc9", "48f7d2", "f20f51c0"};
enum : int { add, imul, invert, root };
using Program = std::vector<int>;

double count(const Program& program, int kind) { return std::ranges::count(program, kind); }

double static_cycles(const Program& program) {
  return count(program, add) + 3 * count(program, imul) + count(program, invert) / 2 +
         9 * count(program, root);
}

Example example_of(const Program& program, double cycles) {
  static x86::Decoder decoder;
  std::string hex;
  for (const int kind : program) hex += instructions[kind];
  return *make_example(from_hex(hex), static_cast<float>(cycles), decoder);
}

Examples synthetic(const std::function<double(const Program&)>& cycles_of) {
  timing::Random random(1);
  Examples examples;
  for (std::size_t row = 0; row < 600; ++row) {
    Program program(1 + row % 6);
    for (int& kind : program) kind = static_cast<int>(random.below(instructions.size()));
    examples.push_back(example_of(program, cycles_of(program)));
  }
  return examples;
}

float cycles_by(const cost::CostModel& model, const Program& program) {
  return predict_all(model, {example_of(program, 1)}).front();
}

/// By way of its file, so that this is tested for every kind too.
std::shared_ptr<const cost::CostModel> fitted(const Examples& examples,
                                              const LinearOptions& options) {
  return cost::linear::parse_linear_model(model_text(fit_linear(examples, options).model, {}), "");
}

double error_of(const Examples& examples, const LinearOptions& options) {
  return score(examples, predict_all(*fitted(examples, options), examples)).mean_error;
}

TEST(LinearFit, BothSolversRecoverStaticCoefficients) {
  for (const auto solver : {learn::Solver::conjugate_gradients, learn::Solver::bicgstab}) {
    const LinearFit fit = fit_linear(synthetic(static_cycles), {.solver = {solver}});
    EXPECT_TRUE(fit.solves.front().converged);
    for (const int kind : {add, imul, invert, root})
      EXPECT_NEAR(cycles_by(fit.model, {kind}), static_cycles({kind}), 1e-3);
    EXPECT_FALSE(fit_linear(synthetic(static_cycles), {.solver = {solver, 1}}).solves[0].converged);
  }
}

TEST(LinearFit, RecoversTheCostOfAnOrderedPair) {
  const Examples examples = synthetic([](const Program& program) {
    double cycles = static_cycles(program);
    for (std::size_t index = 1; index < program.size(); ++index)
      cycles += program[index - 1] == add && program[index] == imul ? 2 : 0;
    return cycles;
  });
  const auto model = fitted(examples, {.extra = Extra::pairs});
  EXPECT_NEAR(cycles_by(*model, {add, imul}), 6, 1e-2);
  EXPECT_NEAR(cycles_by(*model, {imul, add}), 4, 1e-2);
}

TEST(LinearFit, RecoversTheCostOfHeight) {
  const Examples examples = synthetic([](const Program& program) {
    return static_cycles(program) + 2 * std::max({count(program, add), count(program, imul),
                                                  count(program, invert), count(program, root)});
  });
  EXPECT_NEAR(fit_linear(examples, {.extra = Extra::height}).model.coefficients.back(), 2, 1e-2);
}

TEST(LinearFit, PathsExplainTheSlowestChain) {
  const Examples examples = synthetic([](const Program& program) {
    return std::max({count(program, add), 3 * count(program, imul), count(program, invert),
                     9 * count(program, root)});
  });
  const double plain = error_of(examples, {});
  EXPECT_LT(error_of(examples, {.extra = Extra::weighted_height, .refits = 1}), plain);
  EXPECT_LT(error_of(examples, {.extra = Extra::path_counts, .refits = 4}), 0.01);
  EXPECT_GT(plain, 0.1);
}

TEST(LinearFit, RecoversAMaximumThatASumCannot) {
  const Examples examples = synthetic([](const Program& program) {
    return std::max({1.0 * program.size(), 3 * count(program, imul), 9 * count(program, root)});
  });
  LinearOptions options{.extra = Extra::path_counts, .carried = true, .refits = 10};
  const double as_sum = error_of(examples, options);
  options.takes_maximum = true;
  EXPECT_LT(error_of(examples, options), as_sum / 2);
}

TEST(LinearFit, StagesAndWeightsShieldSteadyFormsFromANoisyOne) {
  timing::Random random(2);
  const Examples examples = synthetic([&](const Program& program) {
    return static_cycles(program) + (count(program, root) > 0 && random.one_in(4) ? 200 : 0);
  });
  EXPECT_THAT(FormVariances(examples).histogram(std::array{0.7}), HasSubstr("cut at 0.7: 3, 1"));
  const auto error = [&](const LinearOptions& options) {
    return std::abs(cycles_by(*fitted(examples, options), {add, imul, invert}) - 4.5);
  };
  EXPECT_GT(error({}), 1);
  EXPECT_LT(error({.thresholds = {0.7}}), 0.01);
  EXPECT_LT(error({.extra = Extra::pairs, .thresholds = {0.1, 0.7}}), 0.01);
  EXPECT_LT(error({.weighting = Weighting::variance}), 0.1);
  EXPECT_LT(error({.weighting = Weighting::relative}), 0.1);
}

TEST(LinearFit, RidgeShrinksAsItsFormulaSays) {
  const Examples examples(3, example_of({imul}, 4));
  EXPECT_NEAR(cycles_by(*fitted(examples, {.solver = {.ridge = 1}}), {imul}), 3, 1e-4);
  EXPECT_THAT(
      failure_of([] { fit_linear(std::array{example_of({add, add}, 2)}, {.thresholds = {0.7}}); }),
      HasSubstr("one-instruction programs"));
}

TEST(SupportVectorFit, FollowsACurve) {
  const Examples examples = synthetic(
      [](const Program& program) { return 1 + count(program, add) * count(program, imul); });
  const auto model = cost::linear::parse_linear_model(
      model_text(fit_support_vector_model(examples, {.gamma = 0.1, .cost = 100}), {}), "");
  EXPECT_NEAR(cycles_by(*model, {add, add, imul, imul}), 5, 0.2);
  EXPECT_NEAR(cycles_by(*model, {add, add}), 1, 0.2);
}

TEST(Split, IsSeededKeepsCopiesTogetherAndNeverTrainsOnHeldOutBlocks) {
  const auto training_blocks = [](std::uint64_t seed) {
    Examples examples;
    for (int value = 0; value < 8000; ++value)
      examples.push_back({{std::uint8_t(value % 4000 / 256), std::uint8_t(value % 4000)}});
    examples.resize(split_70_30(examples, seed));
    std::set<Bytes> blocks;
    for (const Example& example : examples) blocks.insert(example.bytes);
    EXPECT_EQ(2 * blocks.size(), examples.size());
    EXPECT_TRUE(std::ranges::none_of(blocks, is_held_out));
    return blocks;
  };
  EXPECT_NEAR(training_blocks(1).size(), 2800, 80);
  EXPECT_TRUE(training_blocks(1) == training_blocks(1));
  EXPECT_FALSE(training_blocks(1) == training_blocks(2));
}

}  // namespace
}  // namespace cyclecast::testing
