#include "report/block_scores.h"

#include <fmt/core.h>

#include "support/stored_file.h"
#include "x86/zydis.h"

namespace cyclecast::report {
namespace {

std::string one_line(const training::Example& example) {
  std::string text;
  std::size_t offset = 0;
  for (const x86::Instruction& instruction : example.block) {
    text += (offset == 0 ? "" : "; ") +
            x86::disassemble(ByteView(example.bytes).subspan(offset), offset);
    offset += instruction.length;
  }
  return text;
}

}  // namespace

void print_block_scores(std::span<const training::Contender> contenders,
                        const training::Examples& examples, std::size_t worst, std::FILE* out) {
  fmt::print(out, "  blocks  mean error  median error      RMS    tau   ns/block  model\n");
  for (const auto& [name, predicted, nanoseconds, scores] : contenders)
    fmt::print(out, "{:8}  {:9.2f}%  {:11.2f}%  {:7.2f}  {:5.3f}  {:9.0f}  {}\n", scores.blocks,
               100 * scores.mean_error, 100 * scores.median_error, scores.rms, scores.tau,
               nanoseconds, name);
  if (worst == 0) return;
  const training::Contender& first = contenders.front();
  fmt::print(out, "\nThe worst blocks of {}:\nmeasured  predicted\n", first.name);
  for (const std::size_t i : training::worst_blocks(first, examples, worst))
    fmt::print(out, "{:8.2f}  {:9.2f}  {}\n{:21}{}\n", examples[i].cycles, first.predicted[i],
               one_line(examples[i]), "", to_hex(examples[i].bytes));
}

void print_block_scores_json(std::span<const training::Contender> contenders,
                             const training::Examples& examples, std::size_t worst,
                             std::FILE* out) {
  Json report = {{"models", Json::array()}, {"worst", Json::array()}};
  for (const auto& [name, predicted, nanoseconds, scores] : contenders)
    report["models"].push_back({{"name", name},
                                {"blocks", scores.blocks},
                                {"mean_error", scores.mean_error},
                                {"median_error", scores.median_error},
                                {"rms", scores.rms},
                                {"tau", scores.tau},
                                {"nanoseconds", nanoseconds}});
  for (const std::size_t i : training::worst_blocks(contenders.front(), examples, worst))
    report["worst"].push_back({{"hex", to_hex(examples[i].bytes)},
                               {"measured", examples[i].cycles},
                               {"predicted", contenders.front().predicted[i]}});
  fmt::print(out, "{}\n", json_text(report, 1));
}

}  // namespace cyclecast::report
