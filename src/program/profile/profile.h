// Where a run spent its time, from any profiler, and how that is laid over the program's code.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "program/flow/program.h"
#include "program/recording/build.h"

namespace cyclecast::profile {

/// This is a place in a process whose mappings are not known, with perf's name for it.
struct NamedSample {
  std::string symbol;                          ///< It is empty if perf knew none.
  std::optional<std::uint64_t> symbol_offset;  ///< The place lies this far into the symbol.
  double weight = 0;
};

/// These are the samples of one process, by their addresses in it.
using ProcessSamples = std::map<std::uint64_t, NamedSample>;

/// This is what a profile has on one executable or library. It says where in one or both
/// of two ways.
struct ObjectProfile {
  double weight = 0;
  std::string build_id;  ///< It is empty if the profile does not give it.
  std::map<std::uint64_t, double> by_file_offset;
  std::map<std::uint32_t, ProcessSamples> by_process;
};

struct Profile {
  std::string name;                 ///< Messages call it by this name.
  std::string unit;                 ///< It counts "samples" or "instructions".
  std::vector<std::string> events;  ///< These are perf's names for what was sampled.
  double weight = 0;  ///< This is the whole run, with the kernel and any code that is in no file.
  std::size_t samples = 0;  ///< Each weighs its period, or 1 if that is not known.
  /// The part of the weight and of the samples that is outside the kernel.
  double user_weight = 0;
  std::size_t user_samples = 0;
  std::map<std::string, ObjectProfile> objects;  ///< The keys are their paths.
  /// A recording has the code itself, as one module. That is costed rather than laid over a file.
  recording::Build recorded;

  /// Adds a sample to the totals, though not to its object.
  void count_sample(std::uint64_t address, double period);
};

/// Reads a recording, a perf.data, its folder or what `perf script` prints. Throws Failure.
Profile read_profile(const std::string& path);

/// Whether the file starts as a perf.data does, or is a folder of `perf record --threads`.
bool is_from_perf_record(const std::string& path);

/// Whether perf's name for an object is a path, and not one such as "[vdso]".
bool is_file(const std::string& object);

/// Whether the file has other bytes at the block's address.
bool contradicts(const flow::CodeFile& file, const flow::Block& recorded);

/// Gives the file's sections their shares of the run. Throws Failure if the profile does not hold
/// that file, or is of another build of it.
void apply(const Profile& profile, flow::CodeFile& file);

/// Returns the path that the file had in a recorded run. It throws as `apply` does.
std::string recorded_path(const Profile& profile, const flow::CodeFile& file);

/// Reads the files that the profile names, and applies it to them. A file that cannot be used gets
/// a warning. Throws Failure if none can.
flow::CodeFile read_profiled_code(const Profile& profile);

}  // namespace cyclecast::profile
