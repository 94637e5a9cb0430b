#include "training/calibration/workload.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <random>
#include <ranges>
#include <set>

#include "input/objects/harvest.h"
#include "support/error.h"
#include "timing/generate/loops.h"
#include "timing/generate/probes.h"
#include "timing/generate/sequences.h"
#include "x86/decoder.h"

namespace cyclecast::training {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t generated_loops = 12'000;
constexpr std::size_t sequences_of_each_kind = 6'000;
constexpr std::size_t longest_sequence = 16;
/// Longer code is rare, and slow to time and to fit.
constexpr std::size_t longest_real_bytes = 600;

/// Lists the files that have code worth reading and are quick to read, in a seeded random order.
/// Libraries come first, because nearly all vector loops are in them.
std::vector<std::string> libraries_and_programs() {
  constexpr std::uintmax_t least_size = 100'000;
  constexpr std::uintmax_t most_size = 20'000'000;
  std::vector<std::string> paths;
  for (const char* folder : {"/usr/bin", "/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu"}) {
    std::error_code unreadable;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
      if (file.is_symlink(unreadable) || file.path().extension() == ".a") continue;
      const std::uintmax_t size = file.file_size(unreadable);
      if (size >= least_size && size <= most_size) paths.push_back(file.path());
    }
  }
  std::ranges::sort(paths);
  std::ranges::shuffle(paths, std::mt19937(1));
  std::ranges::stable_partition(paths,
                                [](const auto& path) { return path.starts_with("/usr/lib"); });
  return paths;
}

/// Says whether the loop computes on whole vectors, and does not just move or clear them.
bool is_vector_loop(const Bytes& loop, x86::Decoder& decoder) {
  const auto block = decoder.decode(loop);
  return block && std::ranges::any_of(*block, [](const x86::Instruction& instruction) {
           std::string_view name = x86::forms()[instruction.form].name;
           if (name.starts_with("evex ")) name.remove_prefix(std::size("evex"));
           name = name.substr(0, name.find(' '));
           return instruction.has(x86::vector) &&
                  !instruction.has(x86::same_sources | x86::uses_x87) &&
                  name.find("mov") == name.npos &&
                  (name.starts_with('p') || name.starts_with("vp") || name.ends_with("ps") ||
                   name.ends_with("pd"));
         });
}

/// It takes a little from each of many files, so that no one compiler or style dominates.
struct RealCode {
  void take_from(const std::vector<Bytes>& found) {
    for (const Bytes& bytes : std::span(found).first(std::min(found.size(), per_file)))
      if (blocks.size() < most && bytes.size() <= longest_real_bytes) blocks.insert(bytes);
  }
  std::vector<Bytes> list() const { return {blocks.begin(), blocks.end()}; }

  double most;
  std::size_t per_file;
  std::set<Bytes> blocks;
};

std::vector<BlockSet> harvest_machine(double share,
                                      std::chrono::steady_clock::time_point deadline) {
  RealCode blocks{share * 30'000, 100};
  RealCode scalar_loops{share * 12'000, 100};
  RealCode vector_loops{share * 16'000, 1200};
  x86::Decoder decoder;
  for (const std::string& path : libraries_and_programs()) {
    if (std::chrono::steady_clock::now() > deadline) break;
    try {
      const input::Harvest found = input::harvest(path, 3 * vector_loops.per_file, 1);
      std::vector<Bytes> vector;
      std::vector<Bytes> scalar;
      for (const Bytes& loop : found.loops)
        (is_vector_loop(loop, decoder) ? vector : scalar).push_back(loop);
      blocks.take_from(found.blocks);
      scalar_loops.take_from(scalar);
      vector_loops.take_from(vector);
    } catch (const Failure&) {
      continue;  // The file is a script, or another architecture's program.
    }
  }
  return {{"real-blocks", 1, 1, blocks.list()},
          {"real-loops", 1, 1, scalar_loops.list()},
          {"vector-loops", 2, 0.8, vector_loops.list()}};
}

std::vector<Bytes> generated(std::size_t count, const std::function<Bytes(std::uint64_t)>& make) {
  constexpr std::uint64_t first_seed = 0xca11b8a7e;  // This is far from any that a user would type.
  std::vector<Bytes> blocks;
  blocks.reserve(count);
  for (std::size_t i = 0; i < count; ++i) blocks.push_back(make(first_seed + i));
  return blocks;
}

std::vector<Bytes> random_sequences(std::size_t count, bool memory) {
  return generated(count, [&](std::uint64_t seed) {
    return timing::random_sequence(seed, 1 + seed % longest_sequence, memory);
  });
}

std::vector<FormProbes> probes_of_host() {
  std::vector<FormProbes> all;
  for (const timing::Pattern& pattern : timing::timeable_forms()) {
    FormProbes& probes = all.emplace_back(pattern.form);
    for (timing::Probe& probe : timing::probes_for(pattern))
      probes.blocks.push_back(std::move(probe.bytes));
  }
  std::ranges::shuffle(all, std::mt19937(1));
  return all;
}

/// A form needs all of its probes, so none can be held out. A sample of them is closed into loops
/// to make blocks that can be.
std::vector<Bytes> probes_as_loops(std::span<const Bytes> probes) {
  constexpr std::size_t one_in = 11;
  std::vector<Bytes> loops;
  for (std::size_t i = 0; i < probes.size(); i += one_in) {
    Bytes& loop = loops.emplace_back(probes[i]);
    timing::append(loop, Bytes{0x48, 0xff, 0xc9});  // dec rcx
    timing::append(loop, timing::closing_jump(loop.size()));
  }
  return loops;
}

}  // namespace

Workload make_workload(double share, std::chrono::steady_clock::time_point deadline) {
  Workload workload{harvest_machine(share, deadline), probes_of_host()};
  std::vector<BlockSet>& sets = workload.sets;
  sets.push_back(
      {"generated-loops", 1, 1, generated(share * generated_loops, timing::random_vector_loop)});
  sets.push_back(
      {"register-sequences", 0.5, 1, random_sequences(share * sequences_of_each_kind, false)});
  sets.push_back(
      {"memory-sequences", 0.5, 1, random_sequences(share * sequences_of_each_kind, true)});
  for (BlockSet& set : sets) std::ranges::shuffle(set.blocks, std::mt19937(1));

  // A form's probes stay together, so that a short calibration has all of them or none.
  std::vector<Bytes> probes;
  for (const FormProbes& of_form : workload.probes)
    probes.insert(probes.end(), of_form.blocks.begin(), of_form.blocks.end());
  sets.push_back({"probes-in-loops", 0.5, 0.7, probes_as_loops(probes)});
  sets.push_back({"form-probes", 0, 0.7, std::move(probes)});

  std::set<Bytes> seen;
  for (BlockSet& set : std::views::reverse(sets))
    std::erase_if(set.blocks, [&](const Bytes& block) { return !seen.insert(block).second; });
  return workload;
}

}  // namespace cyclecast::training
