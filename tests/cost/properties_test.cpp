#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "blocks.h"
#include "cost/explain/explanation.h"
#include "cost/model/model_file.h"
#include "cost/simulator/pace_cache.h"
#include "cost/simulator/workspace.h"
#include "x86/decoder.h"

namespace cyclecast::testing {
namespace {

bool is_sane(const Prediction& prediction) {
  return std::isfinite(prediction.cycles) && prediction.cycles > 0 &&
         std::isfinite(prediction.latency) && prediction.latency > 0;
}

RC_GTEST_PROP(AnyBytes, GiveASaneAnswerOrAnErrorInsideThem, (const Bytes& code)) {
  static Predictor predictor(llvm_tables("skylake"));
  for (std::size_t size = 0; size <= code.size(); ++size) {
    const Result<Prediction> result = predictor.predict(ByteView(code).first(size));
    RC_ASSERT((result ? is_sane(*result) : result.error().offset <= size));
  }
}

TEST(NoForm, IsFreeOnAnyCpu) {
  std::vector<x86::Instruction> samples(x86::forms().size());
  for (std::size_t form = 0; form < samples.size(); ++form)
    x86::decode_plainly(from_hex(x86::forms()[form].sample), samples[form]);
  const auto workspace = std::make_unique_for_overwrite<cost::CoreWorkspace>();
  for (const std::string& name : cpu_names()) {
    const cost::CpuModel cpu = cost::model_for_cpu(name);
    std::size_t supported = 0;
    for (std::size_t form = 0; form < samples.size(); ++form) {
      if (cpu.row_of(form) == cost::CpuModel::no_row || ++supported % 16 != 0) continue;
      const Prediction prediction = *cpu.predict({{&samples[form], 1}, Mode::unrolled}, *workspace);
      ASSERT_TRUE(is_sane(prediction) && prediction.cycles > 0.06)
          << name << x86::forms()[form].name;
    }
    EXPECT_GT(supported, 1500) << name;
  }
}

TEST(RandomCode, GetsTheSameAnswerOnEveryPath) {
  std::mt19937 random(1);
  x86::Decoder decoder;
  const auto workspace = std::make_unique_for_overwrite<cost::CoreWorkspace>();
  // Between them these have every mechanism: decoders, renamed sums, bypasses, ports in turn, a
  // closed port, and a stored network.
  std::vector<cost::CpuModel> cpus = {cost::llvm_model("sapphirerapids")};
  for (const char* name : {"haswell", "sapphirerapids", "znver4"})
    cpus.push_back(cost::shipped_model(name));
  cpus.push_back(cost::shipped_model("znver5"));
  const std::string stored = read_file(SOURCE_DIR "/tests/cost/with-network-2.model");
  cpus.back().contention = cost::parse_cpu_model(stored, "sample").contention;
  for (const cost::CpuModel& cpu : cpus) {
    Predictor predictor(cost::ModelAccess::wrap(std::make_shared<cost::CpuModel>(cpu)));
    int predicted = 0;
    for (int trial = 0; trial < 900; ++trial) {
      const Bytes code = random_code(random, 1 + random() % 24);
      const Mode mode = std::array{Mode::loop, Mode::unrolled, Mode::call}[trial % 3];
      const Result<Prediction> fast = predictor.predict(code, mode);
      const std::vector<x86::Instruction> block = *decoder.decode(code);
      cost::Analysis plain;
      const Error error = cost::analyse_plainly({block, mode}, cpu, *workspace, plain);
      ASSERT_EQ(error, fast ? Error{} : fast.error()) << to_hex(code);
      if (!fast) continue;
      ASSERT_EQ(*fast, plain.prediction) << to_hex(code);
      ASSERT_TRUE(is_sane(*fast)) << to_hex(code);
      if (++predicted % 20 != 0) continue;
      const Result<Explanation, std::string> explanation = predictor.explain(code, {mode});
      ASSERT_TRUE(is_sane(explanation->prediction)) << to_hex(code);
      for (std::size_t i = 0; i < cost::bound_count; ++i)
        ASSERT_EQ(explanation->bounds[i].cycles, plain.bounds.cycles[i]) << to_hex(code);
    }
    EXPECT_GT(predicted, 100);
  }
}

TEST(RandomCode, GetsTheSimulatorsOwnPaceFromTheCache) {
  std::mt19937 random(3);
  x86::Decoder decoder;
  const auto workspace = std::make_unique_for_overwrite<cost::CoreWorkspace>();
  const cost::CpuModel cpu = cost::shipped_model("sapphirerapids");
  cost::PaceCache cache;
  for (int trial = 0; trial < 600; ++trial) {
    // Loads and stores that differ only in their displacements.
    std::string hex;
    for (int i = 0; i < 3; ++i)
      hex += fmt::format("48{}47{:02x}", random() % 2 == 0 ? "89" : "8b", random() % 4 * 30);
    const std::vector<x86::Instruction> block = *decoder.decode(from_hex(hex));
    cost::Analysis analysis;
    ASSERT_EQ(cost::analyse({block}, cpu, *workspace, analysis), Error{});
    ASSERT_EQ(cache.find(analysis, cpu, *workspace),
              cost::simulate(analysis, cpu, cpu.parameters, *workspace))
        << hex;
  }
}

// Doubling a block changes the graph that is searched for cycles, but not its slowest cycle.
TEST(RandomCode, TwiceOverHasTwiceTheDependenceBound) {
  std::mt19937 random(2);
  x86::Decoder decoder;
  const auto workspace = std::make_unique_for_overwrite<cost::CoreWorkspace>();
  const cost::CpuModel cpu = cost::llvm_model("sapphirerapids");
  const auto bound = [&](x86::Block block) {
    cost::Analysis analysis;
    if (cost::analyse({block, Mode::unrolled}, cpu, *workspace, analysis) != Error{}) return 0.0F;
    return analysis.chains.bound;
  };
  for (int trial = 0; trial < 1000; ++trial) {
    const Bytes code = random_code(random, 40);
    std::vector<x86::Instruction> once = *decoder.decode(code);
    std::erase_if(once, [&](const x86::Instruction& instruction) {
      return instruction.has(x86::stores) || cpu.row_of(instruction.form) == cost::CpuModel::no_row;
    });
    std::vector<x86::Instruction> twice = once;
    twice.insert(twice.end(), once.begin(), once.end());
    ASSERT_NEAR(bound(twice), 2 * bound(once), 0.01) << to_hex(code);
  }
}

}  // namespace
}  // namespace cyclecast::testing
