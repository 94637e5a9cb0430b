// A sample gives an offset in a file, and a recording gives addresses. Only the file itself can
// turn one into the other, and it also shows whether both are of the same build.
#include "program/profile/recorded_samples.h"

#include <algorithm>
#include <filesystem>

#include "program/flow/names.h"
#include "program/input/read.h"
#include "program/profile/events.h"
#include "support/error.h"

namespace cyclecast::profile {
namespace {

struct RecordedBlock {
  const flow::Block* code;
  double* share;
};

/// Sorted backwards, so that lower_bound finds the block around an address.
using BlocksByAddress = std::map<std::uint64_t, RecordedBlock, std::greater<>>;

std::string name_in_file(const flow::CodeFile& file, const flow::Section& section,
                         std::size_t offset) {
  std::string file_name = std::filesystem::path(file.name).filename();
  const auto after = std::ranges::upper_bound(section.symbols, offset, {}, &flow::Symbol::offset);
  if (after == section.symbols.begin()) return file_name;
  const flow::Symbol& symbol = *std::prev(after);
  if (symbol.name.empty() || offset - symbol.offset >= symbol.size) return file_name;
  return fmt::format("{} [{}]", flow::demangled(symbol.name), file_name);
}

/// `scale` turns a share of the whole profile into one without the kernel. Returns the placed
/// share.
double place_in_file(const flow::CodeFile& file, const BlocksByAddress& blocks, double scale,
                     RecordedSamples& samples) {
  double placed = 0;
  for (const flow::Section& section : file.program) {
    for (const auto& [offset, of_profile] : section.samples) {
      const double share = scale * of_profile;
      const std::uint64_t address = section.address.value_or(0) + offset;
      const auto around = blocks.lower_bound(address);
      if (around != blocks.end() && address < around->second.code->end())
        *around->second.share += share;
      else
        samples.unrecorded[name_in_file(file, section, offset)] += share;
      placed += share;
    }
  }
  return placed;
}

/// The file may have been copied or renamed between the two runs. Returns null if it was not
/// recorded.
const BlocksByAddress* blocks_of(const std::string& path,
                                 const std::map<std::string, BlocksByAddress>& objects) {
  std::error_code missing;
  for (const auto& [object, blocks] : objects)
    if (object == path || std::filesystem::equivalent(object, path, missing)) return &blocks;
  for (const auto& [object, blocks] : objects)
    if (std::filesystem::path(object).filename() == std::filesystem::path(path).filename())
      return &blocks;
  return nullptr;
}

std::string busiest_object(const flow::Module& recorded) {
  std::map<std::string, double> instructions;
  for (const flow::Function& function : recorded.functions)
    for (const flow::Block& block : function.blocks)
      instructions[function.object] += block.count * block.instructions.size();
  return std::ranges::max_element(instructions, {}, [](const auto& one) { return one.second; })
      ->first;
}

/// A clock's periods are in nanoseconds. Events such as ref-cycles tick at a rate of their own.
RecordedSamples totals_in(const Profile& profile) {
  RecordedSamples samples{.count = profile.user_samples};
  const auto all_are = [&](std::string_view names) {
    return profile.user_weight > profile.user_samples && are_all_among(profile.events, names);
  };
  if (all_are("cycles cpu-cycles")) samples.cycles = profile.user_weight;
  if (all_are("cpu-clock task-clock")) samples.seconds = profile.user_weight / 1e9;
  return samples;
}

}  // namespace

RecordedSamples place_samples(const Profile& profile, const flow::Module& recorded) {
  if (!profile.recorded.empty())
    fail("{}: this is a recording, and not a profile of perf; diff compares two recordings",
         profile.name);
  RecordedSamples samples = totals_in(profile);
  std::map<std::string, BlocksByAddress> objects;
  samples.blocks.reserve(recorded.functions.size());
  for (const flow::Function& function : recorded.functions) {
    double* share = samples.blocks.emplace_back(function.blocks.size()).data();
    for (const flow::Block& block : function.blocks)
      objects[function.object][block.address] = {&block, share++};
  }

  // Any two programs share the C library, so that alone does not show that they are the same.
  const std::string busiest = busiest_object(recorded);
  double left = 1;
  bool has_busiest = false;
  for (const auto& [path, object] : profile.objects) {
    if (!is_file(path)) continue;
    const BlocksByAddress* blocks = blocks_of(path, objects);
    if (!blocks) {
      samples.unrecorded[std::filesystem::path(path).filename()] +=
          object.weight / profile.user_weight;
      left -= object.weight / profile.user_weight;
      continue;
    }
    if (std::error_code missing; !std::filesystem::is_regular_file(path, missing))
      fail("{}: there is no such file, and it is needed to place the samples of {}", path,
           profile.name);
    flow::CodeFile file = input::read({.path = path, .format = "elf"});
    apply(profile, file);
    for (const auto& [address, block] : *blocks)
      if (contradicts(file, *block.code))
        fail("{}: {} is of another build of this file than {}; record and profile the same one",
             path, recorded.name, profile.name);
    left -= place_in_file(file, *blocks, profile.weight / profile.user_weight, samples);
    has_busiest |= blocks == &objects.at(busiest);
  }
  if (!has_busiest)
    fail("{} has no samples in {}, where {} spends most; profile the run that was recorded",
         profile.name, busiest, recorded.name);
  constexpr double rounding_error = 1e-9;
  if (left > rounding_error) samples.unrecorded["stubs, and code that is in no file"] += left;
  return samples;
}

}  // namespace cyclecast::profile
