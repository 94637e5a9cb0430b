#include "program/profile/profile.h"

#include <deque>
#include <filesystem>

#include "program/input/file.h"
#include "program/profile/perf.h"
#include "program/recording/recording.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::profile {
namespace {

constexpr std::size_t max_profile_size = std::size_t{512} << 20;

Profile profile_of(recording::Recording run) {
  Profile profile{.name = run.code.name, .unit = "instructions"};
  for (const flow::Function& function : run.code.functions) {
    for (const flow::Block& block : function.blocks) {
      profile.objects[function.object].weight += block.count * block.instructions.size();
      profile.weight += block.count * block.instructions.size();
    }
  }
  profile.recorded = recording::Build(std::move(run));
  return profile;
}

/// perf record --threads writes the header to `data`, and each thread's records to `data.N`.
Profile read_perf_folder(const std::string& path) {
  std::error_code unreadable;
  const auto exists = [&](const std::string& file) {
    return std::filesystem::is_regular_file(file, unreadable);
  };
  const std::string header = std::filesystem::path(path) / "data";
  if (!exists(header)) fail("{}: this is a folder, and not one that perf record wrote", path);
  std::deque<input::InputFile> files;
  const std::string_view contents = files.emplace_back(header, max_profile_size).contents();
  if (!is_perf_data(contents)) fail("{}: not a perf.data", header);
  std::vector<std::string_view> threads;
  for (std::string file; exists(file = fmt::format("{}.{}", header, threads.size()));)
    threads.push_back(files.emplace_back(file, max_profile_size).contents());
  return read_perf_data(contents, path, threads);
}

Profile read_profile_file(const std::string& path) {
  const input::InputFile file(path, max_profile_size);
  const std::string_view contents = file.contents();
  return is_perf_data(contents) ? read_perf_data(contents, file.name())
         : recording::is_recording(contents)
             ? profile_of(recording::read_recording(contents, file.name()))
             : read_perf_script(contents, file.name());
}

}  // namespace

void Profile::count_sample(std::uint64_t address, double period) {
  weight += period;
  ++samples;
  if (is_in_kernel(address)) return;
  user_weight += period;
  ++user_samples;
}

bool is_from_perf_record(const std::string& path) {
  std::error_code unreadable;
  const std::string file = std::filesystem::is_directory(path, unreadable) ? path + "/data" : path;
  std::string start;
  return std::filesystem::is_regular_file(file, unreadable) && FileReader(file).read_some(start) &&
         is_perf_data(start);
}

Profile read_profile(const std::string& path) {
  std::error_code unreadable;
  Profile profile = std::filesystem::is_directory(path, unreadable) ? read_perf_folder(path)
                                                                    : read_profile_file(path);
  if (profile.weight == 0) fail("{}: it holds no {}", profile.name, profile.unit);
  return profile;
}

}  // namespace cyclecast::profile
