// The plugin reaches the compiler through clang's own variable CCC_OVERRIDE_OPTIONS. CFLAGS would
// not do: many makefiles override it, and CMake would keep it for later builds.
#include "branch/training/own_counts.h"

#include <cstdlib>
#include <regex>
#include <set>

#include "support/error.h"
#include "support/files.h"
#include "support/folders.h"
#include "support/process/process.h"
#include "support/process/temporary_folder.h"

namespace cyclecast::branches {
namespace {

namespace fs = std::filesystem;
using Environment = decltype(Command::environment);

/// `keep_counts` names its files HASH.learned.counts, which tells them from any others.
constexpr const char* own_suffix = ".learned.counts";

bool is_own_counts(const fs::path& file) {
  static const std::regex hash("[0-9a-f]{32}");
  return file.string().ends_with(own_suffix) && std::regex_match(file.stem().stem().string(), hash);
}

int run_in_shell(const std::string& text, const Environment& environment) {
  return run_process(
             {.arguments = {"sh", "-c", text}, .environment = environment, .shares_streams = true})
      .status;
}

Environment counting_environment(int llvm, const fs::path& plugin, const fs::path& profile,
                                 const fs::path& folder) {
  // `#` keeps clang quiet about the edits, and each `^` puts a flag in front of all the others.
  // The plugin predicts only in optimized builds, so a build that names no level gets -O2.
  std::string edits = fmt::format(
      "# ^--end-no-unused-arguments ^-O2 ^-fpass-plugin={} ^--start-no-unused-arguments",
      plugin.string());
  // Each `+` appends a flag. A file that the profile does not cover must not stop a -Werror build.
  if (!profile.empty())
    edits += fmt::format(
        " +--start-no-unused-arguments +-fprofile-use={} +-Wno-backend-plugin "
        "+-Wno-profile-instr-out-of-date +-Wno-profile-instr-unprofiled +--end-no-unused-arguments",
        profile.string());
  // A compiler cache cannot see these variables, so it would mix this build up with a plain one.
  Environment environment = {{"CCC_OVERRIDE_OPTIONS", edits},
                             {"CYCLECAST_COLLECT", fs::absolute(folder)},
                             {"CCACHE_DISABLE", "1"}};
  if (!std::getenv("CC")) environment["CC"] = fmt::format("clang-{}", llvm);
  if (!std::getenv("CXX")) environment["CXX"] = fmt::format("clang++-{}", llvm);
  return environment;
}

}  // namespace

void collect_counts(const Project& project, const fs::path& folder) {
  std::error_code error;
  if (fs::create_directory(folder, error); error)
    fail("{}: cannot make this folder: {}", folder.string(), error.message());
  // Clang splits its variable at spaces, which the plugin's own path may have.
  const TemporaryFolder links;
  const fs::path plugin = links.path() / project.plugin.filename();
  fs::create_symlink(project.plugin, plugin);
  const fs::path profile = project.profile.empty() ? "" : links.path() / "own.profdata";
  if (!profile.empty()) fs::create_symlink(fs::absolute(project.profile), profile);
  const Environment environment = counting_environment(project.llvm, plugin, profile, folder);

  if (const int status = run_in_shell(project.build, environment))
    fail("--build: '{}' ended with status {}", project.build, status);
  if (files_in(folder, ".bc").empty())
    fail(
        "--build: '{}' compiled no branch with clang-{}; it must use that compiler, and build "
        "everything from scratch as `make -B` does",
        project.build, project.llvm);
  if (!profile.empty()) return;
  // What the build itself ran, such as the probes of `configure`, is not typical work.
  for (const fs::path& file : files_in(folder, ".counts")) fs::remove(file);

  for (const std::string& run : project.runs)
    if (const int status = run_in_shell(run, environment))
      fail("--run: '{}' ended with status {}", run, status);
  if (files_in(folder, ".counts").empty())
    fail(
        "--run: no command ran a program that --build had made; if the build uses a PGO profile, "
        "pass that with --profile instead");
}

void keep_counts(const fs::path& collected, const fs::path& folder) {
  std::set<fs::path> fresh;
  for (const fs::path& counts : files_in(collected, ".counts")) {
    const std::string hash = counts.stem();
    if (const fs::path module = folder / (hash + ".bc"); !fs::exists(module))
      write_file_atomically(module, read_file(collected / module.filename()));
    write_file_atomically(*fresh.insert(folder / (hash + own_suffix)).first, read_file(counts));
  }
  std::set<std::string> stale, still_counted;
  for (const fs::path& counts : files_in(folder, ".counts")) {
    const bool is_stale = is_own_counts(counts) && !fresh.contains(counts);
    (is_stale ? stale : still_counted).insert(counts.stem().stem());
    if (is_stale) fs::remove(counts);
  }
  for (const std::string& hash : stale)
    if (!still_counted.contains(hash)) fs::remove(folder / (hash + ".bc"));
}

}  // namespace cyclecast::branches
