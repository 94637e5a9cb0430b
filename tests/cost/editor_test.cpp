#include <cyclecast/cyclecast.h>
#include <cyclecast/editor.hpp>

#include "blocks.h"

namespace cyclecast::testing {
namespace {

using Instructions = std::vector<Instruction>;

Instructions decoded(Predictor& predictor, const Bytes& code) {
  Instructions block(code.size());
  block.resize(*predictor.decode(code, block));
  return block;
}

/// What compilers emit, on few registers and addresses, so that instructions often meet.
Bytes ordinary_code(std::mt19937& random, std::size_t count) {
  // With REX.W: add, mov, adc, xor, cmp, imul and lea. Then a narrow store, and vector
  // instructions.
  static constexpr std::array opcodes = {"4801",   "4803",   "4889",   "4889",   "488b",    "488b",
                                         "4813",   "4833",   "483b",   "480faf", "488d",    "89",
                                         "c5f810", "c5f811", "c5f159", "c5f1fe", "c4e2f1f7"};
  static constexpr std::array whole = {"7500",       "4883c108", "48d3e0",        "4883d000",
                                       "b905000000", "4891",     "488b0510000000"};
  static constexpr std::array rare = {"53",         "5b",          "4883c608",       "488b36",
                                      "48897c2408", "488b7c2408",  "488d3d40000000", "0faee8",
                                      "c3",         "62f17548fec2"};
  static constexpr std::array registers = {0, 1, 2, 3};
  static constexpr std::array bases = {"46", "47", "44"};
  const auto any = [&](const auto& list) { return list[random() % list.size()]; };
  std::string hex;
  while (count-- > 0) {
    const std::string opcode = any(opcodes);
    const int reg = any(registers) << 3;
    if (const unsigned kind = random() % 100; kind < 20) {
      hex += kind < 4 ? any(rare) : any(whole);
    } else if (kind < 60 && opcode != "488d") {
      hex += fmt::format("{}{:02x}", opcode, 0xc0 | reg | any(registers));
    } else {
      const int base = std::stoi(any(bases), nullptr, 16);
      hex += fmt::format("{}{:02x}{}{:02x}", opcode, base | reg, base == 0x44 ? "24" : "",
                         random() % 20 * 4);
    }
  }
  return from_hex(hex);
}

void make_random_edit(std::mt19937& random, const Instructions& pool, Editor& editor,
                      Instructions& block) {
  const std::size_t index = random() % block.size(), other = random() % block.size();
  const Instruction& instruction = pool[random() % pool.size()];
  switch (random() % (block.size() > 1 ? 4 : 3)) {
    case 0:
      if (editor.replace(index, instruction) == Status::ok) block[index] = instruction;
      break;
    case 1:
      if (editor.insert(index + other % 2, instruction) == Status::ok)
        block.insert(block.begin() + index + other % 2, instruction);
      break;
    case 2:
      ASSERT_EQ(editor.swap(index, other), Status::ok);
      std::swap(block[index], block[other]);
      break;
    default: ASSERT_EQ(editor.erase(index), Status::ok); block.erase(block.begin() + index);
  }
}

TEST(Editor, EqualsTheWholeComputationAfterAnyEdits) {
  std::mt19937 random(1);
  int compared = 0;
  for (const char* cpu : {"haswell", "skylake-avx512", "sapphirerapids", "znver5"}) {
    const Model model = shipped(cpu);
    Predictor predictor(model);
    for (int trial = 0; trial < 40; ++trial) {
      const auto make = trial % 5 == 0 ? random_code : ordinary_code;
      const Mode mode = std::array{Mode::call, Mode::loop, Mode::call, Mode::unrolled}[trial % 4];
      const Instructions pool = decoded(predictor, make(random, 100));
      Instructions block = decoded(predictor, make(random, 1 + random() % 60));
      Editor editor(model, block, mode);
      for (int edit = 0; edit < 100; ++edit) {
        const Instructions before = block;
        make_random_edit(random, pool, editor, block);
        for (const bool undoes : {false, random() % 2 == 0}) {
          if (undoes) {
            editor.undo();
            block = before;
          }
          if (random() % 3 == 0) continue;
          SCOPED_TRACE(fmt::format("{}, trial {}, edit {}", cpu, trial, edit));
          const Result<float> whole = predictor.search_cost(block, mode);
          const float limit =
              random() % 2 == 0 || !whole ? 1e9F : *whole * (0.25F + random() % 100 / 100.0F);
          const Result<float> cost = editor.cost(limit);
          ASSERT_EQ(static_cast<bool>(cost), static_cast<bool>(whole));
          if (!whole) continue;
          ++compared;
          if (*whole > limit)
            ASSERT_GT(*cost, limit);
          else
            ASSERT_FLOAT_EQ(*cost, *whole);
        }
      }
    }
  }
  EXPECT_GT(compared, 10'000);
}

TEST(Editor, RefusesAnEditThatCannotBeMadeAndKeepsTheOneBefore) {
  Predictor predictor(shipped("haswell"));
  const Instructions code =
      decoded(predictor, from_hex("480fafc04801d862f17548fec2"));  // imul; add; AVX-512
  Editor editor(predictor.model(), std::span(code).first(1));
  ASSERT_EQ(editor.insert(1, code[1]), Status::ok);
  EXPECT_EQ(editor.replace(0, code[2]), Status::missing_on_cpu);
  EXPECT_EQ(editor.erase(2), Status::no_such_index);
  EXPECT_EQ(editor.insert(3, code[0]), Status::no_such_index);
  EXPECT_EQ(editor.swap(0, 2), Status::no_such_index);
  editor.undo();
  EXPECT_EQ(editor.block().size(), 2);
  EXPECT_NEAR(*editor.cost(), 4, 0.3);
  editor.erase(0);
  editor.erase(0);
  EXPECT_EQ(editor.cost().error().status, Status::empty_block);
  editor.undo();
  EXPECT_NEAR(*editor.cost(), 1, 0.1);
}

TEST(Editor, WorksFromCAndWithALinearModel) {
  cyclecast_model* model =
      cyclecast_model_load(SOURCE_DIR "/tests/cost/linear/pairs-v1.json", nullptr, 0);
  cyclecast_predictor* predictor = cyclecast_predictor_new(model);
  const Bytes code = from_hex("480fafc04801d8");
  std::array<cyclecast_instruction, 2> block;
  cyclecast_decode(predictor, code.data(), code.size(), block.data(), block.size());
  const float whole = cyclecast_search_cost(predictor, code.data(), code.size()).cost;
  cyclecast_editor* editor = cyclecast_editor_new(predictor, block.data(), 1, CYCLECAST_AUTOMATIC);
  cyclecast_predictor_free(predictor);
  cyclecast_model_free(model);
  EXPECT_EQ(cyclecast_editor_insert(editor, 1, &block[1]), CYCLECAST_OK);
  EXPECT_EQ(cyclecast_editor_cost(editor, 1e9F).cost, whole);
  EXPECT_EQ(cyclecast_editor_erase(editor, 2), CYCLECAST_NO_SUCH_INDEX);
  EXPECT_EQ(cyclecast_editor_replace(editor, 0, nullptr), CYCLECAST_NULL_ARGUMENT);
  std::size_t count = 0;
  EXPECT_NE(cyclecast_editor_block(editor, &count), nullptr);
  EXPECT_EQ(count, 2);
  cyclecast_editor_free(editor);
}

}  // namespace
}  // namespace cyclecast::testing
