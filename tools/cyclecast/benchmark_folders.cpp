#include "cyclecast/benchmark_folders.h"

#include <filesystem>
#include <map>

#include "estimate/read/build.h"
#include "support/error.h"

namespace cyclecast::tools {
namespace {

bool is_benchmark_folder(const std::filesystem::path& path) {
  std::error_code missing;
  return is_directory(path, missing) && !exists(path / "compile_commands.json", missing);
}

/// Every .json file counts, so that a damaged recording is reported and not passed over.
void add_recordings(const std::string& folder, std::string BenchmarkFiles::* version,
                    std::map<std::string, BenchmarkFiles>& all) {
  std::error_code error;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder, error)) {
    const bool is_json = path.extension() == ".json";
    if (path.filename().string().starts_with('.')) continue;
    if (!is_json && !estimate::starts_as_recording(path)) continue;
    const std::string name = is_json ? path.stem() : path.filename();
    std::string& known = all.try_emplace(name, BenchmarkFiles{name}).first->second.*version;
    if (!known.empty()) fail("{} and {} are both the benchmark {}", known, path.string(), name);
    known = path;
  }
  if (error) fail("{}: {}", folder, error.message());
}

}  // namespace

std::vector<BenchmarkFiles> benchmarks_in(const std::string& before, const std::string& after) {
  const bool is_before = is_benchmark_folder(before), is_after = is_benchmark_folder(after);
  if (!is_before && !is_after) return {};
  if (is_before != is_after)
    fail(
        "{}: it has no compile_commands.json, so it is taken as a folder of recordings, which {} "
        "is not",
        is_before ? before : after, is_before ? after : before);
  std::map<std::string, BenchmarkFiles> by_name;
  add_recordings(before, &BenchmarkFiles::before, by_name);
  add_recordings(after, &BenchmarkFiles::after, by_name);
  if (by_name.empty())
    fail("neither {} nor {} holds a recording or a compile_commands.json", before, after);
  std::vector<BenchmarkFiles> all;
  all.reserve(by_name.size());
  for (auto& [name, files] : by_name) all.push_back(std::move(files));
  return all;
}

}  // namespace cyclecast::tools
