#include <cyclecast/cyclecast.hpp>

#include <cmath>

#include "cost/linear/files.h"
#include "support/files.h"
#include "testing.h"
#include "x86/decoder.h"

namespace cyclecast::testing {
namespace {

using namespace cost::linear;

const std::string add = "4801d8";     // add rax, rbx
const std::string imul = "480fafc9";  // imul rcx, rcx
const std::string samples = SOURCE_DIR "/tests/cost/linear/";

/// mov ebx, eax; rcl ax, 1; mov ecx, ebx; mov edx, ecx; mov ecx, 16
const Bytes toy_program = from_hex("89c366d1d089d989cab910000000");

std::vector<x86::Instruction> decode(ByteView bytes) { return *x86::Decoder().decode(bytes); }

Prediction predict_with(const std::string& sample, const std::string& hex) {
  const auto model = Model::load(samples + sample);
  if (!model) throw std::runtime_error(model.error());
  return *Predictor(*model).predict(from_hex(hex));
}

TEST(Graph, TheToyProgramIsLowerWithoutFalseEdges) {
  EXPECT_EQ(graph_height(decode(toy_program), Edges::all), 4);
  EXPECT_EQ(graph_height(decode(toy_program), Edges::true_only), 3);
}

TEST(Graph, DotDashesFalseEdgesAndQuotesTheName) {
  const auto dot = [](Edges edges) {
    return graph_dot("a\"b", toy_program, decode(toy_program), edges);
  };
  EXPECT_THAT(dot(Edges::all), HasSubstr("1 -> 3;"));
  EXPECT_THAT(dot(Edges::all), HasSubstr("4 -> 5 [style=dashed];"));
  EXPECT_THAT(dot(Edges::true_only), Not(HasSubstr("dashed")));
  EXPECT_THAT(dot(Edges::true_only), HasSubstr(R"(label="a\"b: height 3")"));
}

TEST(Features, TheCarriedHeightLeavesOutWhatNoIterationWaitsFor) {
  // imul rcx, rcx; mov rbx, rcx; not rbx
  const std::vector<x86::Instruction> block = decode(from_hex(imul + "4889cb48f7d3"));
  const auto scratch = std::make_unique_for_overwrite<cost::linear::Scratch>();
  for (const bool carried : {false, true}) {
    float height = 0;
    Features{.extra = Extra::height, .carried = carried}.for_each_extra(
        block, *scratch, [&](std::size_t, float value) { height += value; });
    EXPECT_EQ(height, carried ? 1 : 3);
  }
}

TEST(LinearModel, PairsAreOrderedAndTheSumStaysPositive) {
  EXPECT_EQ(predict_with("pairs-v1.json", add + imul).cycles, 4.5);
  EXPECT_EQ(predict_with("pairs-v1.json", imul + add).cycles, least_cycles);
}

TEST(LinearModel, AnUnseenFormCostsTheFallbackAndIsFlagged) {
  EXPECT_FALSE(predict_with("pairs-v1.json", add).has_placeholder);
  EXPECT_TRUE(predict_with("pairs-v1.json", add + "90").has_placeholder);
  EXPECT_EQ(predict_with("pairs-v1.json", add + "90").cycles, 1.75);
}

TEST(SupportVectorModel, SumsTheGaussianKernel) {
  const auto kernel = [](double squared_distance) { return std::exp(-0.1 * squared_distance); };
  EXPECT_NEAR(predict_with("svr-v1.json", add + add + add).cycles, 2 + 4 * kernel(2) - kernel(10),
              1e-5);
  EXPECT_NEAR(predict_with("svr-v1.json", imul + "90").cycles, 2.75 + 4 * kernel(4) - kernel(0),
              1e-5);
}

TEST(LinearModelFile, RefusesDamage) {
  const auto refusal = [](const std::string& sample, const std::string& from, const char* to) {
    std::string text = read_file(samples + sample);
    text.replace(text.find(from), from.size(), to);
    return failure_of([&] { parse_linear_model(text, "m"); });
  };
  EXPECT_THAT(refusal("pairs-v1.json", "3, 4]", "3, 6]"), HasSubstr("index 6 is out of range"));
  EXPECT_THAT(refusal("pairs-v1.json", R"("version": 1)", R"("version": 2)"),
              HasSubstr("is newer"));
  EXPECT_THAT(refusal("pairs-v1.json", "\n}", ""), HasSubstr("cut off"));
  EXPECT_THAT(refusal("pairs-v1.json", ", -10", ""), HasSubstr("differ in number"));
  EXPECT_THAT(refusal("pairs-v1.json", "-10", "1e39"), HasSubstr("out of range"));
  EXPECT_THAT(refusal("pairs-v1.json", "imul", "mull"), HasSubstr("there is no form"));
  EXPECT_THAT(refusal("svr-v1.json", "[1]", "[-1]"), HasSubstr("out of range"));
}

}  // namespace
}  // namespace cyclecast::testing
