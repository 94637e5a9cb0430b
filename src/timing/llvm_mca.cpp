// llvm-mc turns a batch of blocks into assembly, with a sentinel instruction after each. Each block
// becomes one of llvm-mca's regions. One bad block fails a whole batch, which is then halved.
#include "timing/llvm_mca.h"

#include <fmt/format.h>

#include <algorithm>

#include "process/process.h"
#include "support/error.h"
#include "support/fields.h"

namespace cyclecast::timing {
namespace {

constexpr std::size_t batch_size = 250;
constexpr int iterations = 100;
/// movabs rax, with a value that real code does not have.
constexpr std::string_view sentinel = "0x48 0xb8 0x63 0x79 0x63 0x6c 0x65 0x63 0x61 0x73";
constexpr std::uint64_t sentinel_value = 0x736163656c637963;

ProcessResult disassemble(std::span<const Bytes> blocks) {
  Command command{{"llvm-mc-22", "--disassemble", "-triple=x86_64"}};
  for (const Bytes& block : blocks)
    command.input += fmt::format("[{:#x}]\n[{}]\n", fmt::join(block, " "), sentinel);
  return run_process(command);
}

ProcessResult analyse(std::string_view assembly, const std::string& cpu) {
  Command command{{"llvm-mca-22", "-mtriple=x86_64", "-mcpu=" + cpu, "-all-views=false",
                   "-summary-view", fmt::format("-iterations={}", iterations)}};
  const std::string value = std::to_string(sentinel_value);
  for (bool open = false; !assembly.empty();) {
    const std::string_view line = take_field(assembly, '\n');
    if (!open) command.input += "# LLVM-MCA-BEGIN\n";
    open = line.find(value) == line.npos;
    command.input.append(open ? line : "# LLVM-MCA-END").append("\n");
  }
  return run_process(command);
}

std::vector<double> cycles_in(std::string_view report) {
  std::vector<double> cycles;
  while (!report.empty())
    if (std::string_view line = take_field(report, '\n'); take_field(line, ':') == "Total Cycles")
      cycles.push_back(std::stod(std::string(line)) / iterations);
  return cycles;
}

std::string first_line(std::string_view text) { return std::string(take_field(text, '\n')); }

void estimate(std::span<const Bytes> blocks, const std::string& cpu,
              std::vector<McaEstimate>& results) {
  ProcessResult step = disassemble(blocks);
  std::vector<double> cycles;
  if (step.status == 0) {
    step = analyse(step.out, cpu);
    cycles = cycles_in(step.out);
  }
  if (step.status == 0 && cycles.size() == blocks.size()) {
    for (const double value : cycles) results.push_back({value});
  } else if (blocks.size() == 1) {
    results.push_back({.error = "llvm-mca failed: " + first_line(step.err)});
  } else {
    estimate(blocks.first(blocks.size() / 2), cpu, results);
    estimate(blocks.subspan(blocks.size() / 2), cpu, results);
  }
}

}  // namespace

std::vector<McaEstimate> llvm_mca_cycles(std::span<const Bytes> blocks, const std::string& cpu) {
  if (const ProcessResult check = analyse(fmt::format("nop\n{}\n", sentinel_value), cpu);
      check.status != 0)
    fail("llvm-mca cannot model {}: {}", cpu, first_line(check.err));
  std::vector<McaEstimate> results;
  for (std::size_t first = 0; first < blocks.size(); first += batch_size)
    estimate(blocks.subspan(first, std::min(batch_size, blocks.size() - first)), cpu, results);
  return results;
}

}  // namespace cyclecast::timing
