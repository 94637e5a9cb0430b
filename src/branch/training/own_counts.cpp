// The plugin reaches the compiler through clang's own variable CCC_OVERRIDE_OPTIONS. CFLAGS would
// not do: many a makefile overrides it, and CMake would keep it for later builds.
#include "training/branches/own_counts.h"

#include <cstdlib>

#include "process/process.h"
#include "process/temporary_folder.h"
#include "support/error.h"
#include "support/folders.h"

namespace cyclecast::branches {
namespace {

namespace fs = std::filesystem;
using Environment = decltype(Command::environment);

void remove_files(const fs::path& folder, const std::string& extension) {
  for (const fs::path& file : files_in(folder, extension)) fs::remove(file);
}

int run_in_shell(const std::string& text, const Environment& environment) {
  return run_process(
             {.arguments = {"sh", "-c", text}, .environment = environment, .shares_streams = true})
      .status;
}

Environment counting_environment(int llvm, const fs::path& plugin, const fs::path& folder) {
  // `#` keeps clang quiet about the edits, and each `^` puts a flag in front of all the others.
  const std::string edits =
      fmt::format("# ^--end-no-unused-arguments ^-fpass-plugin={} ^--start-no-unused-arguments",
                  plugin.string());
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
  remove_files(folder, ".bc");
  // Clang splits its variable at spaces, which the plugin's own path may have.
  const TemporaryFolder links;
  const fs::path plugin = links.path() / project.plugin.filename();
  fs::create_symlink(project.plugin, plugin);
  const Environment environment = counting_environment(project.llvm, plugin, folder);

  if (const int status = run_in_shell(project.build, environment))
    fail("--build: '{}' ended with status {}", project.build, status);
  if (files_in(folder, ".bc").empty())
    fail(
        "--build: '{}' compiled no branch with clang-{}; it must use that compiler, and build "
        "everything anew as `make -B` does",
        project.build, project.llvm);
  // What the build itself ran, such as the probes of `configure`, is not typical work.
  remove_files(folder, ".counts");

  for (const std::string& run : project.runs)
    if (const int status = run_in_shell(run, environment))
      fail("--run: '{}' ended with status {}; the counts so far are in {}", run, status,
           folder.string());
  if (files_in(folder, ".counts").empty())
    fail("--run: no command ran a program that --build had made");
}

}  // namespace cyclecast::branches
