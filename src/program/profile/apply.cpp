// Lays a profile over code. Samples of one build say nothing about another, so whatever can show
// that the file has changed is checked: its build id, the recorded bytes, or the samples' names.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "program/input/read.h"
#include "program/profile/load_address.h"
#include "support/error.h"

namespace cyclecast::profile {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_other_build(const Profile& profile, const flow::CodeFile& file) {
  fail("{}: {} is of another build of this file; profile the program again", file.name,
       profile.name);
}

class Overlay {
 public:
  Overlay(const Profile& profile, flow::CodeFile& file) : profile_(profile), file_(file) {}

  void add(const ObjectProfile& object) {
    // Old versions of perf pad a short id with zeros.
    if (!object.build_id.empty() && !object.build_id.starts_with(file_.build_id))
      refuse_other_build(profile_, file_);
    for (const auto& [offset, weight] : object.by_file_offset) add_at_file_offset(offset, weight);
    if (!object.by_process.empty()) add_named_samples(object);
    file_.profile_unit = profile_.unit;
  }

 private:
  void add_at_file_offset(std::uint64_t offset, double weight) {
    for (flow::Section& section : file_.program)
      if (offset - *section.file_offset < section.bytes.size())
        section.samples[offset - *section.file_offset] += weight / profile_.weight;
  }

  /// Returns null for an address that is not in the code, such as that of a stub.
  std::pair<flow::Section*, std::size_t> locate(std::uint64_t address) const {
    for (flow::Section& section : file_.program)
      if (const auto offset = section.origin->offset_of(address)) return {&section, *offset};
    return {nullptr, 0};
  }

  void add_named_samples(const ObjectProfile& object) {
    const LoadAddresses addresses(file_);
    double lost = 0;
    bool has_names = false;
    for (const auto& [process, samples] : object.by_process) {
      const std::optional<std::uint64_t> shift = addresses.shift_of(samples);
      const bool is_named =
          std::ranges::any_of(samples, [](const auto& one) { return !one.second.symbol.empty(); });
      has_names |= is_named;
      for (const auto& [address, sample] : samples) {
        // An executable that is not position-independent runs at its own addresses.
        const auto [section, offset] =
            shift || is_named ? std::pair<flow::Section*, std::size_t>() : locate(address);
        if (section)
          section->samples[offset] += sample.weight / profile_.weight;
        else if (shift)
          add_at_file_offset(address - *shift, sample.weight);
        else
          lost += sample.weight;
      }
    }
    constexpr double negligible =
        0.02;  // A few samples may be in stubs, or in a short-lived child.
    if (lost > negligible * object.weight)
      fail(
          "{}: the samples of {} cannot be placed in it; {}pass the perf.data, or add "
          "--show-mmap-events to perf script",
          file_.name, profile_.name, has_names ? "if it is the same build, " : "");
  }

  const Profile& profile_;
  flow::CodeFile& file_;
};

/// Returns the objects that are files, the one with the largest share first.
std::vector<std::string> paths_by_share(const Profile& profile) {
  std::vector<std::string> paths;
  for (const auto& [path, object] : profile.objects)
    if (is_file(path)) paths.push_back(path);
  std::ranges::stable_sort(paths, std::greater(), [&](const std::string& path) {
    return profile.objects.at(path).weight;
  });
  return paths;
}

/// The file may have been copied or renamed since the run.
std::string path_in_run(const Profile& profile, const flow::CodeFile& file) {
  std::vector<std::string> paths = paths_by_share(profile);
  std::error_code missing;
  const fs::path name = fs::weakly_canonical(file.name, missing).filename();
  const std::function<bool(const std::string&)> tests[] = {
      [&](auto& path) { return fs::equivalent(path, file.name, missing); },
      [&](auto& path) {
        return !file.build_id.empty() && profile.objects.at(path).build_id == file.build_id;
      },
      [&](auto& path) { return fs::path(path).filename() == name; }};
  for (const auto& test : tests)
    if (const auto found = std::ranges::find_if(paths, test); found != paths.end()) return *found;
  paths.resize(std::min<std::size_t>(paths.size(), 3));
  fail("{}: {} has no {} in this file{}{}", file.name, profile.name, profile.unit,
       paths.empty() ? "" : "; most are in ", fmt::join(paths, ", "));
}

void check_is_linked(const flow::CodeFile& file) {
  if (!file.is_linked || !std::ranges::all_of(file.program, [](const auto& one) {
        return one.file_offset.has_value();
      }))
    fail("{}: a profile applies only to the executable or the shared library that ran", file.name);
}

}  // namespace

bool is_file(const std::string& object) {
  return !object.starts_with('[') && !object.starts_with("//") && !object.ends_with(".map");
}

bool contradicts(const flow::CodeFile& file, const flow::Block& recorded) {
  return std::ranges::any_of(file.program, [&](const flow::Section& section) {
    const auto offset = section.origin->offset_of(recorded.address);
    return offset && std::ranges::mismatch(recorded.code, section.bytes.subspan(*offset)).in1 !=
                         recorded.code.end();
  });
}

void apply(const Profile& profile, flow::CodeFile& file) {
  check_is_linked(file);
  Overlay(profile, file).add(profile.objects.at(path_in_run(profile, file)));
}

std::string recorded_path(const Profile& profile, const flow::CodeFile& file) {
  check_is_linked(file);
  std::string path = path_in_run(profile, file);
  for (const flow::Function& function : profile.recorded.front().functions) {
    if (function.object != path) continue;
    for (const flow::Block& block : function.blocks)
      if (contradicts(file, block)) refuse_other_build(profile, file);
  }
  return path;
}

flow::CodeFile read_profiled_code(const Profile& profile) {
  // Reading a library takes time, which one that hardly ran is not worth.
  constexpr double least_share = 0.001;
  flow::CodeFile all{.name = profile.name, .is_linked = true, .profile_unit = profile.unit};
  std::vector<std::string> problems;
  for (const std::string& path : paths_by_share(profile)) {
    const ObjectProfile& object = profile.objects.at(path);
    if (object.weight < least_share * profile.weight) break;
    try {
      if (std::error_code missing; !fs::is_regular_file(path, missing))
        fail("{}: there is no such file", path);
      flow::CodeFile file = input::read({.path = path, .format = "elf"});
      Overlay(profile, file).add(object);
      all.append(std::move(file));
    } catch (const Failure& failure) {
      problems.push_back(fmt::format("{} ({:.1f}% of the run)", failure.what(),
                                     100 * object.weight / profile.weight));
    }
  }
  if (all.program.empty() && !problems.empty()) throw Failure(problems.front());
  for (const std::string& problem : problems) warn("{}", problem);
  return all;
}

}  // namespace cyclecast::profile
