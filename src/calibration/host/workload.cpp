#include "calibration/host/workload.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <random>
#include <set>

#include "calibration/blocks/examples.h"
#include "program/input/objects/harvest.h"
#include "support/error.h"
#include "timing/generate/loops.h"
#include "timing/generate/sequences.h"
#include "timing/generate/versions.h"
#include "x86/decoder.h"

namespace cyclecast::training {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t generated_loops = 1500;
constexpr std::size_t sequences_of_each_kind = 1500;
constexpr std::size_t longest_sequence = 16;
/// A long block has from about 40 to 600 instructions.
constexpr std::size_t shortest_long_bytes = 200;
constexpr std::size_t longest_bytes = 2500;
constexpr std::size_t harvested_per_file = 6000;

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
      if (blocks.size() < most && bytes.size() <= longest_bytes) blocks.insert(bytes);
  }
  std::vector<Bytes> list() const { return {blocks.begin(), blocks.end()}; }

  double most;
  std::size_t per_file;
  std::set<Bytes> blocks;
};

std::vector<BlockSet> harvest_machine(double share, Deadline deadline) {
  RealCode blocks{share * 6000, 25};
  RealCode scalar_loops{share * 3000, 25};
  RealCode long_ones{share * 800, 15};
  RealCode vector_loops{share * 6000, 400};
  x86::Decoder decoder;
  for (const std::string& path : libraries_and_programs()) {
    if (std::chrono::steady_clock::now() > deadline) break;
    try {
      const input::Harvest found = input::harvest(path, harvested_per_file, 1);
      std::vector<Bytes> vector;
      std::vector<Bytes> scalar;
      for (const Bytes& loop : found.loops)
        (is_vector_loop(loop, decoder) ? vector : scalar).push_back(loop);
      std::vector<Bytes> lengthy;
      std::ranges::copy_if(found.blocks, std::back_inserter(lengthy),
                           [](const Bytes& block) { return block.size() >= shortest_long_bytes; });
      blocks.take_from(found.blocks);
      long_ones.take_from(lengthy);
      scalar_loops.take_from(scalar);
      vector_loops.take_from(vector);
    } catch (const Failure&) {
      continue;  // The file is a script, or another architecture's program.
    }
  }
  return {{"real-blocks", blocks.list()},
          {"real-loops", scalar_loops.list()},
          {"vector-loops", vector_loops.list()},
          {std::string(long_blocks), long_ones.list()}};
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

}  // namespace

std::vector<BlockSet> make_workload(double share, Deadline deadline) {
  std::vector<BlockSet> sets = harvest_machine(share, deadline);
  sets.push_back(
      {"generated-loops", generated(share * generated_loops, timing::random_vector_loop)});
  sets.push_back({"register-sequences", random_sequences(share * sequences_of_each_kind, false)});
  sets.push_back({"memory-sequences", random_sequences(share * sequences_of_each_kind, true)});
  std::set<Bytes> seen;
  for (BlockSet& set : sets) {
    std::erase_if(set.blocks, [&](const Bytes& block) { return !seen.insert(block).second; });
    std::ranges::shuffle(set.blocks, std::mt19937(1));
  }
  return sets;
}

void time_workload(std::span<const BlockSet> sets, Clock& clock) {
  constexpr std::size_t slices = 20;
  for (std::size_t slice = 0; slice < slices; ++slice) {
    // A fit gains more from another block than from another reading, but a score needs exact ones.
    std::vector<Bytes> fitted;
    std::vector<Bytes> held_out;
    for (const BlockSet& set : sets)
      for (std::size_t i = slice; i < set.blocks.size(); i += slices) {
        std::vector<Bytes>& part = is_held_out(set.blocks[i]) ? held_out : fitted;
        part.push_back(set.blocks[i]);
        if (set.name == long_blocks)
          std::ranges::move(timing::other_versions(set.blocks[i]), std::back_inserter(part));
      }
    clock.time(fitted, Clock::quick);
    clock.time(held_out, Clock::careful);
  }
}

}  // namespace cyclecast::training
