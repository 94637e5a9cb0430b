// Times cyclecast and llvm-mca 22 on the same distinct blocks in one run, and prints the ratios.
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>
#include <cyclecast/cyclecast.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>
#include <set>

#include "calibration/blocks/llvm_mca.h"
#include "cost/model/cpu_model.h"
#include "program/input/tables/labelled.h"
#include "support/error.h"
#include "support/process/process.h"

namespace cyclecast {
namespace {

using Blocks = std::vector<Bytes>;

template <class Work>
double median_seconds(int runs, Work work) {
  std::vector<double> seconds;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  return seconds[runs / 2];
}

/// Shuffled, so that neighbours do not help the branch predictor.
Blocks distinct_blocks(std::span<const std::string> paths) {
  std::set<Bytes> distinct;
  for (const std::string& path : paths)
    for (const input::LabelledBlock& row : input::read_labelled_blocks(path).blocks)
      distinct.insert(row.bytes);
  Blocks blocks(distinct.begin(), distinct.end());
  std::ranges::shuffle(blocks, std::mt19937(1));
  return blocks;
}

/// A batch file of `rows` rows, which goes round the blocks. Removed at the end of the scope.
class BatchFile {
 public:
  BatchFile(const Blocks& blocks, std::size_t rows) {
    std::ofstream file(path_);
    for (std::size_t row = 0; row < rows; ++row)
      file << to_hex(blocks[row % blocks.size()]) << '\n';
    if (!file.flush()) fail("{}: cannot write", path_);
  }
  ~BatchFile() { std::remove(path_.c_str()); }

  /// The whole process, with its output thrown away.
  void predict(const std::string& cpu, int jobs) const {
    output_of({{"sh", "-c", R"(exec "$@" >/dev/null)", "sh", program_folder() / "cyclecast",
                "predict", "--batch", path_, "--mcpu", cpu, "--jobs", std::to_string(jobs)}});
  }

 private:
  std::string path_ =
      std::filesystem::temp_directory_path() / fmt::format("cyclecast-bench-{}.csv", getpid());
};

void time_streaming(const Blocks& blocks, const std::string& cpu) {
  const BatchFile file(blocks, 10'000'000);
  const double one = median_seconds(3, [&] { file.predict(cpu, 1); });
  const double two = median_seconds(3, [&] { file.predict(cpu, 2); });
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  fmt::print("10 million rows: {:.2f} s on one thread, {:.2f} s on two ({:.2f}x), at most {} MB\n",
             one, two, one / two, children.ru_maxrss / 1024);
}

void time_one_call(const std::string& cpu) {
  const double ours = median_seconds(41, [&] {
    output_of({{program_folder() / "cyclecast", "predict", "--hex", "480fafc9", "--mcpu", cpu}});
  });
  const double theirs = median_seconds(41, [&] {
    output_of({.arguments = {"llvm-mca-22", "-mcpu=" + cpu}, .input = "imul %rcx, %rcx\n"});
  });
  fmt::print("one call: {:.1f} ms, and llvm-mca {:.1f} ms ({:.2f} of it)\n", ours * 1e3,
             theirs * 1e3, ours / theirs);
}

/// The blocks decoded once, end to end in memory.
class DecodedBlocks {
 public:
  DecodedBlocks(const Blocks& blocks, Predictor& predictor) {
    for (const Bytes& bytes : blocks) {
      const std::size_t start = instructions_.size();
      instructions_.resize(start + bytes.size());
      sizes_.push_back(*predictor.decode(bytes, std::span(instructions_).subspan(start)));
      instructions_.resize(start + sizes_.back());
    }
  }

  template <class CyclesOf>
  void cost_each(CyclesOf cycles_of) const {
    const Instruction* next = instructions_.data();
    [[maybe_unused]] volatile float kept = 0;
    for (const std::size_t size : sizes_)
      kept = cycles_of({std::exchange(next, next + size), size});
  }

 private:
  std::vector<Instruction> instructions_;
  std::vector<std::size_t> sizes_;
};

/// The machine's speed drifts, so the contenders take turns. In each round llvm-mca gets a share of
/// the blocks and cyclecast gets them all; the figures are means over the rounds.
void time_blocks(const Blocks& blocks, const Model& model, bool with_llvm_mca) {
  using Span = std::span<const Instruction>;
  const cost::CpuModel& cpu = *cost::ModelAccess::costs(model).hardware();
  Predictor predictor(model);
  const BatchFile file(blocks, blocks.size());
  const DecodedBlocks decoded(blocks, predictor);
  const auto predict = [&](Span block) { return predictor.predict(block)->cycles; };
  const auto sum = [&](Span block) {
    float cycles = 0;
    for (const x86::Instruction& instruction : x86::unwrap(block))
      cycles += cpu.cost(cpu.row_of(instruction.form)).latency;
    return cycles;
  };

  constexpr std::size_t rounds = 16;
  double mca = 0, batch = 0, library = 0, floor = 0, simulator = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::span share(&blocks[blocks.size() * round / rounds],
                          blocks.data() + blocks.size() * (round + 1) / rounds);
    if (with_llvm_mca) mca += training::run_llvm_mca(share, model.cpu()).seconds;
    simulator += median_seconds(1, [&] {
      for (const Bytes& bytes : share) static_cast<void>(predictor.simulate(bytes));
    });
    batch += median_seconds(1, [&] { file.predict(model.cpu(), 1); }) / rounds;
    library += median_seconds(1, [&] { decoded.cost_each(predict); }) / rounds;
    floor += median_seconds(1, [&] { decoded.cost_each(sum); }) / rounds;
  }
  const auto row = [&](std::string_view name, double seconds) {
    fmt::print("{:<40}{:10.0f} ns a block{}\n", name, seconds / blocks.size() * 1e9,
               with_llvm_mca ? fmt::format("{:10.0f}x", mca / seconds) : "");
  };
  if (with_llvm_mca) row("llvm-mca 22", mca);
  row("the simulator", simulator);
  row("predict --batch, the whole process", batch);
  row("the library, on decoded instructions", library);
  row("a sum of costs, the floor", floor);
}

}  // namespace
}  // namespace cyclecast

int main(int argc, char** argv) try {
  using namespace cyclecast;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::set<std::string> parts = {"ratios", "alone", "streaming"};
  if (arguments.size() < 3 || !parts.contains(arguments[0])) {
    fmt::print(stderr, "Usage: bench-block-speed ratios|alone|streaming CPU DATA...\n");
    return 2;
  }
  const Result<Model, std::string> model = Model::for_cpu(arguments[1]);
  if (!model) throw Failure(model.error());
  const Blocks blocks = distinct_blocks(std::span(arguments).subspan(2));
  fmt::print("{} distinct blocks, for {} ({})\n", blocks.size(), model->cpu(), model->source());
  if (arguments[0] == "streaming") {
    time_streaming(blocks, model->cpu());
  } else {
    time_blocks(blocks, *model, arguments[0] == "ratios");
    time_one_call(model->cpu());
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "bench-block-speed: {}\n", error.what());
  return 1;
}
