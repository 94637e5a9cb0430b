#include <cyclecast/cyclecast.h>

#include <atomic>
#include <future>

#include "blocks.h"

namespace {
std::atomic<std::size_t> allocations;
}

// Out of line, so that the compiler does not pair these with the wrong allocator.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace cyclecast::testing {
namespace {

TEST(Predictor, DoesNotAllocate) {
  std::mt19937 random(1);
  std::vector<Bytes> blocks(300);
  for (Bytes& block : blocks) block = random_code(random, 8);
  blocks.push_back(case_bytes("bad_truncated.hex"));
  const std::size_t before_making = allocations;
  Predictor predictor(llvm_tables("znver4"));
  const std::size_t before = allocations;
  std::size_t predicted = 0;
  for (const Bytes& block : blocks) predicted += static_cast<bool>(predictor.predict(block));
  EXPECT_EQ(allocations, before);
  EXPECT_GT(before, before_making);
  EXPECT_GT(predicted, 100);
}

TEST(Predictor, ASearchDecodesOnlyTheInstructionThatItChanges) {
  Predictor predictor(llvm_tables("skylake"));
  std::array<Instruction, 2> block;
  ASSERT_EQ(*predictor.decode(from_hex("480fafc94801d1"), block), 2);  // imul rcx; add rcx, rdx
  EXPECT_FLOAT_EQ(predictor.predict(block)->cycles, 4);
  ASSERT_EQ(*predictor.decode(from_hex("31c9"), std::span(block).subspan(1)), 1);
  EXPECT_EQ(*predictor.predict(block), *predictor.predict(from_hex("480fafc931c9")));
  EXPECT_EQ(length_of(block[1]), 2);
  EXPECT_EQ(predictor.decode(from_hex("909090"), block).error(),
            (Error{Status::block_too_long, 2}));
}

TEST(Predictor, ErrorsNameThePlaceAndTheCause) {
  Predictor predictor(llvm_tables("znver3"));
  const auto message = [&](const Bytes& code) {
    return describe(predictor.predict(code).error(), code, predictor.model());
  };
  EXPECT_EQ(message({}), "there are no instructions");
  EXPECT_THAT(message(case_bytes("bad_truncated.hex")),
              HasSubstr("offset 9: the instruction is cut"));
  EXPECT_THAT(message(from_hex("9062f16c4958d9")),
              HasSubstr("offset 1: znver3 does not have `vaddps zmm3 {k1}, zmm2, zmm1`"));
  EXPECT_THAT(message(from_hex("62f56d4858c1")), HasSubstr("AVX10.2"));
  EXPECT_TRUE(Predictor(llvm_tables("znver4")).predict(case_bytes("bad_isa_avx512.hex")));
}

TEST(Predictor, TakesBlocksUpToTheLimit) {
  Predictor predictor(llvm_tables("skylake"));
  Bytes code;
  for (std::size_t i = 0; i < max_block_instructions; ++i) code.insert(code.end(), {0xff, 0x07});
  EXPECT_NEAR(predictor.predict(code)->cycles / max_block_instructions, 5.5, 0.01);  // inc [rdi]
  code.push_back(0x90);
  EXPECT_EQ(predictor.predict(code).error(), (Error{Status::block_too_long, code.size() - 1}));
}

TEST(Model, IsSharedBetweenThreads) {
  const Model model = llvm_tables("skylake");
  const Bytes good = case_bytes("mix.hex");
  const auto work = [&] {
    const std::array<ByteView, 2> blocks = {good, ByteView(good).first(1)};
    std::array<Result<Prediction>, 2> results;
    Predictor(model).predict_batch(blocks, results);
    return results[0]->cycles == 6 && results[1].error().status == Status::cut_off_instruction;
  };
  auto other = std::async(std::launch::async, work);
  EXPECT_TRUE(work());
  EXPECT_TRUE(other.get());
}

TEST(Model, SaysWhatItIs) {
  EXPECT_THAT(Model::for_cpu("zen3").error(), HasSubstr("did you mean 'znver3'"));
  EXPECT_THAT(Model::for_cpu("Skylake").error(), HasSubstr("did you mean 'skylake'"));
  EXPECT_THAT(llvm_tables("goldmont").note(), HasSubstr("borrowed from silvermont"));
  EXPECT_EQ(llvm_tables("cooperlake").note(), "");
  EXPECT_TRUE(Model::for_cpu("native"));
}

TEST(CApi, PredictsFromBytesBatchesAndDecodedInstructions) {
  std::array<char, 24> error{};
  EXPECT_EQ(cyclecast_model_for_cpu("nonesuch", error.data(), error.size()), nullptr);
  EXPECT_STREQ(error.data(), "unknown CPU 'nonesuch';");
  EXPECT_EQ(cyclecast_model_load("/no/such/file", nullptr, 0), nullptr);

  cyclecast_model* model = cyclecast_model_for_cpu("x86-64-v3", nullptr, 0);
  EXPECT_STREQ(cyclecast_model_cpu(model), "x86-64-v3");
  cyclecast_predictor* predictor = cyclecast_predictor_new(model);
  cyclecast_model_free(model);

  const Bytes code = case_bytes("mix.hex");
  const std::array<cyclecast_code, 2> blocks = {{{code.data(), code.size()}, {code.data(), 10}}};
  std::array<cyclecast_prediction, 2> results{};
  cyclecast_predict_batch(predictor, blocks.data(), blocks.size(), results.data());
  EXPECT_FLOAT_EQ(results[0].cycles, 6);
  EXPECT_STREQ(results[0].bottleneck, "dependences");
  EXPECT_EQ(results[0].mode, CYCLECAST_LOOP);
  EXPECT_EQ(results[1].status, CYCLECAST_CUT_OFF_INSTRUCTION);
  EXPECT_EQ(results[1].offset, 9);

  std::array<cyclecast_instruction, 16> block{};
  const cyclecast_decoding decoding =
      cyclecast_decode(predictor, code.data(), code.size(), block.data(), block.size());
  ASSERT_EQ(decoding.count, 9);
  EXPECT_FLOAT_EQ(cyclecast_predict_decoded(predictor, block.data(), 9, CYCLECAST_LOOP).cycles, 6);
  cyclecast_predictor_free(predictor);
}

}  // namespace
}  // namespace cyclecast::testing
