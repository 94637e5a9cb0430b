#include "cost/model/model_file.h"

#include "blocks.h"

namespace cyclecast::testing {
namespace {

std::string sample_text() { return read_file(SOURCE_DIR "/tests/cost/version-1.model"); }

std::string refusal_with(std::string_view old, std::string_view replacement) {
  std::string text = sample_text();
  text.replace(text.find(old), old.size(), replacement);
  return failure_of([&] { cost::parse_cpu_model(text, "m"); });
}

TEST(ModelFile, Version1AlwaysLoads) {
  const Result<Model, std::string> model = Model::load(SOURCE_DIR "/tests/cost/version-1.model");
  ASSERT_TRUE(model) << model.error();
  EXPECT_EQ(model->cpu(), "skylake");
  Predictor predictor(*model);
  EXPECT_FLOAT_EQ(predictor.predict(from_hex("480fafc94801d1"))->cycles, 8);  // imul; add
}

TEST(ModelFile, Version2AlwaysLoads) {
  const Result<Model, std::string> model = Model::load(SOURCE_DIR "/tests/cost/version-2.model");
  ASSERT_TRUE(model) << model.error();
  EXPECT_FLOAT_EQ(Predictor(*model).predict(from_hex("480fafc94883c101"))->cycles, 4);  // imul; add
}

TEST(ModelFile, KeepsEveryCost) {
  const cost::CpuModel model = cost::llvm_model("znver4");
  const std::string text = cost::cpu_model_text(model, {{"by", "a test"}});
  const cost::CpuModel again = cost::parse_cpu_model(text, "m");
  for (std::size_t form = 0; form < x86::forms().size(); ++form)
    ASSERT_EQ(again.cost(again.row_of(form)), model.cost(model.row_of(form)));
  EXPECT_EQ(cost::cpu_model_text(again, {{"by", "a test"}}), text);
}

TEST(ModelFile, RefusesWhatIsNewerDamagedOrOutOfRange) {
  EXPECT_THAT(refusal_with(R"("version":1)", R"("version":4)"), HasSubstr("upgrade cyclecast"));
  EXPECT_THAT(refusal_with(" 1:1\timul", " 9:1\timul"), HasSubstr("line 3: a cost is malformed"));
  EXPECT_THAT(refusal_with("\n1 7 7", "\n0 7 7"), HasSubstr("out of range"));
  EXPECT_THAT(refusal_with("\n1 7 7", "\n1 nan 7"), HasSubstr("out of range"));
  EXPECT_THAT(refusal_with("imul r64", "imul r65"), HasSubstr("no form 'imul r65, r64'"));
  EXPECT_THAT(refusal_with(R"("rename_width":4)", R"("rename_width":0)"),
              HasSubstr("rename_width"));
  EXPECT_THAT(refusal_with("[3,1]", "[3,4]"), HasSubstr("port group 4 is out of range"));
  for (const char* groups : {"[3,1e34]", "[3,1.5]", "[3,-1]", "[3,4294967297]"})
    EXPECT_THAT(refusal_with("[3,1]", groups), HasSubstr("whole number from 0 to")) << groups;
}

TEST(ModelFile, RefusesEveryTruncation) {
  const std::string text = sample_text();
  for (std::size_t size = 0; size < text.size(); size += 7)
    EXPECT_THAT(failure_of([&] { cost::parse_cpu_model(text.substr(0, size), "m"); }),
                HasSubstr("cut off"));
}

}  // namespace
}  // namespace cyclecast::testing
