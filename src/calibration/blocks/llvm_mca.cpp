#include "calibration/blocks/llvm_mca.h"

#include <fmt/format.h>

#include <cmath>

#include "support/error.h"
#include "support/fields.h"
#include "support/process/llvm_programs.h"
#include "support/process/process.h"

namespace cyclecast::training {
namespace {

constexpr int iterations = 100;

/// An instruction that no real block has, put after each block to find its end in the text.
constexpr std::string_view separator_bytes = "0x49 0xbf 0x01 0x23 0x45 0x67 0x89 0xab 0xcd 0x6f";
constexpr std::string_view separator_text = "$8056283915067138817, %r15";

std::string regions_text(std::span<const Bytes> blocks) {
  std::string bytes;
  for (const Bytes& block : blocks)
    bytes += fmt::format("[{:#04x}]\n[{}]\n", fmt::join(block, " "), separator_bytes);
  // It fails if any one block is invalid to LLVM, and still prints the others.
  const ProcessResult listing = run_process(
      {.arguments = {llvm_program("llvm-mc"), "--disassemble", "--triple=x86_64"}, .input = bytes});

  std::string regions;
  std::string body;
  std::size_t count = 0;
  for (std::string_view rest = listing.out; !rest.empty();) {
    const std::string_view line = take_field(rest, '\n');
    if (line.find(separator_text) == std::string_view::npos)
      body.append(line).append("\n");
    else
      regions +=
          fmt::format("# LLVM-MCA-BEGIN {}\n{}# LLVM-MCA-END\n", count++, std::exchange(body, ""));
  }
  if (count != blocks.size()) fail("llvm-mc could not disassemble the blocks: {}", listing.err);
  return regions;
}

void read_summaries(std::string_view text, std::span<float> cycles) {
  constexpr std::string_view region_mark = "Code Region - ";
  constexpr std::string_view total_mark = "Total Cycles:";
  std::size_t region = 0;
  while (!text.empty()) {
    const std::string line(take_field(text, '\n'));
    if (const std::size_t at = line.find(region_mark); at != std::string::npos)
      region = std::stoul(line.substr(at + region_mark.size()));
    if (line.starts_with(total_mark) && region < cycles.size())
      cycles[region] = std::stof(line.substr(total_mark.size())) / iterations;
  }
}

}  // namespace

std::string llvm_mca_name() {
  std::string name = llvm_program("llvm-mca");
  if (name != "llvm-mca") name[name.rfind('-')] = ' ';
  return name;
}

McaRun run_llvm_mca(std::span<const Bytes> blocks, const std::string& cpu,
                    std::size_t regions_per_process) {
  McaRun run{std::vector<float>(blocks.size(), NAN)};
  for (std::size_t first = 0; first < blocks.size(); first += regions_per_process) {
    const std::size_t count = std::min(regions_per_process, blocks.size() - first);
    const ProcessResult result =
        run_process({.arguments = {llvm_program("llvm-mca"), "-mtriple=x86_64", "-mcpu=" + cpu,
                                   fmt::format("-iterations={}", iterations), "-all-views=false",
                                   "-summary-view", "-skip-unsupported-instructions=any"},
                     .input = regions_text(blocks.subspan(first, count))});
    if (result.out.empty()) fail("{} failed: {:.300}", llvm_mca_name(), result.err);
    read_summaries(result.out, std::span(run.cycles).subspan(first, count));
    run.seconds += result.cpu_seconds;
  }
  return run;
}

}  // namespace cyclecast::training
