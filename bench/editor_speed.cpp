// Times the search cost of long functions: computed whole, and through the editor. The edits are a
// search's: any of the four kinds at any place, with instructions from the function itself.
#include <fmt/core.h>
#include <cyclecast/editor.hpp>

#include <algorithm>
#include <chrono>
#include <random>

#include "program/input/tables/labelled.h"
#include "support/error.h"

namespace cyclecast {
namespace {

using Instructions = std::vector<Instruction>;

constexpr int edits_of_each_function = 200;
constexpr int one_kept_in = 10;

/// The least of a few runs, since other guests of the machine only ever add time.
template <class Work>
double nanoseconds(Work work) {
  auto best = std::chrono::steady_clock::duration::max();
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return std::chrono::duration<double, std::nano>(best).count();
}

void make_edits(Editor& editor, const Instructions& pool, float limit) {
  std::minstd_rand random(1);
  for (int edit = 0; edit < edits_of_each_function; ++edit) {
    // The return stays where it is.
    const std::size_t body = editor.block().size() - 1, index = random() % body;
    const Instruction& instruction = pool[random() % (pool.size() - 1)];
    switch (edit % 4) {
      case 0: editor.replace(index, instruction); break;
      case 1: editor.insert(index, instruction); break;
      case 2: editor.erase(index); break;
      default: editor.swap(index, random() % body);
    }
    static_cast<void>(editor.cost(limit));
    if (random() % one_kept_in != 0) editor.undo();
  }
}

void time_functions(const Model& model, std::span<const Instructions> functions, Mode mode,
                    std::size_t least, std::size_t most) {
  Predictor predictor(model);
  double count = 0, instructions = 0, whole = 0, exact = 0, limited = 0;
  for (const Instructions& function : functions) {
    const Result<float> cost = predictor.search_cost(function, mode);
    if (function.size() < least || function.size() > most || !cost) continue;
    ++count;
    instructions += function.size();
    constexpr int repeats = 20;
    whole += nanoseconds([&] {
               for (int i = 0; i < repeats; ++i)
                 static_cast<void>(predictor.search_cost(function, mode));
             }) /
             repeats;
    const auto time_edits = [&](float limit) {
      std::vector<Editor> editors;
      for (int run = 0; run < 3; ++run) editors.emplace_back(model, function, mode).swap(1, 1);
      return nanoseconds([&, run = 0]() mutable { make_edits(editors[run++], function, limit); }) /
             edits_of_each_function;
    };
    exact += time_edits(std::numeric_limits<float>::infinity());
    limited += time_edits(*cost);
  }
  if (count == 0) return;
  fmt::print("{:<9}{:4} to {:<4}{:10}{:12.1f}{:9.0f}{:9.0f} ({:.1f}x){:9.0f} ({:.1f}x)\n",
             to_string(mode), least, most, count, whole / instructions, whole / count,
             exact / count, whole / exact, limited / count, whole / limited);
}

}  // namespace
}  // namespace cyclecast

int main(int argc, char** argv) try {
  using namespace cyclecast;
  if (argc != 3) {
    fmt::print(stderr, "Usage: bench-editor-speed CPU FUNCTIONS.csv\n");
    return 2;
  }
  const Result<Model, std::string> model = Model::for_cpu(argv[1]);
  if (!model) throw Failure(model.error());
  Predictor predictor(*model);
  std::vector<Instructions> functions;
  constexpr std::size_t one_timed_in = 6;
  const std::vector<input::LabelledBlock> rows = input::read_labelled_blocks(argv[2]).blocks;
  for (std::size_t i = 0; i < rows.size(); i += one_timed_in) {
    Instructions& function = functions.emplace_back(rows[i].bytes.size());
    const Result<std::size_t> count = predictor.decode(rows[i].bytes, function);
    function.resize(count ? *count : 0);
  }
  fmt::print(
      "mode     instructions  functions  ns for each    whole   an edit, in ns   with a limit\n");
  for (const Mode mode : {Mode::call, Mode::unrolled})
    for (const auto& [least, most] : {std::pair{50, 70}, {71, 150}, {151, 600}})
      time_functions(*model, functions, mode, least, most);
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-editor-speed: {}\n", error.what());
  return 1;
}
