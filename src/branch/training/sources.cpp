#include "branch/training/sources.h"

#include <llvm/Config/llvm-config.h>

#include <algorithm>
#include <set>

#include "branch/corpus/recipe.h"
#include "branch/features.h"
#include "support/error.h"
#include "support/process/llvm_programs.h"
#include "support/process/process.h"
#include "support/process/temporary_folder.h"
#include "support/progress.h"

namespace cyclecast::branches {
namespace {

namespace fs = std::filesystem;

bool is_ir(const fs::path& file) { return file.extension() == ".ll" || file.extension() == ".bc"; }

bool is_source(const fs::path& file) {
  static const std::set<fs::path> extensions = {".c",   ".i",  ".h", ".cc",  ".cpp", ".cxx",
                                                ".c++", ".ii", ".C", ".hpp", ".hh",  ".CPP"};
  return extensions.contains(file.extension());
}

/// Collection stores the module just as the plugin sees it, so a compile that collects gives it.
/// A module without a site is not stored, and the compiler's output stands in for it.
fs::path compile(const fs::path& file, const Compiler& compiler, const TemporaryFolder& folder) {
  const bool is_c =
      file.extension() == ".c" || file.extension() == ".h" || file.extension() == ".i";
  const std::string clang = llvm_program("clang", std::array{LLVM_VERSION_MAJOR});
  Command command{.arguments = {clang, "-O2", "-x", is_c ? "c" : "c++"},
                  .environment = {{"CYCLECAST_COLLECT", folder.path()},
                                  {"CYCLECAST_COLLECT_UNOPTIMIZED", "1"}}};
  command.arguments.insert(command.arguments.end(), compiler.flags.begin(), compiler.flags.end());
  command.arguments.insert(
      command.arguments.end(),
      {"-gline-tables-only", "-Qunused-arguments", "-fpass-plugin=" + compiler.plugin().string(),
       "-emit-llvm", "-c", "-o", folder.path() / "output", "--", file});
  const ProcessResult result = run_process(command);
  inform("{}", result.err);
  if (result.status != 0) fail("{}: {} could not compile it", file.string(), clang);
  for (const fs::path& stored : fs::directory_iterator(folder.path()))
    if (is_ir(stored)) return stored;
  return folder.path() / "output";
}

bool holds_bitcode(const fs::path& folder) {
  return fs::is_directory(folder) &&
         std::any_of(fs::directory_iterator(folder), {},
                     [](const fs::path& file) { return file.extension() == ".bc"; });
}

void require_file(const fs::path& path) {
  if (!fs::exists(path)) fail("{}: no such file or folder", path.string());
}

}  // namespace

std::vector<fs::path> expand_source(const fs::path& path) {
  require_file(path);
  if (!fs::is_directory(path) || holds_bitcode(path)) return {path};
  std::vector<fs::path> folders;
  std::copy_if(fs::directory_iterator(path), {}, std::back_inserter(folders), holds_bitcode);
  if (folders.empty())
    fail("{}: nothing was collected here; build with `cyclecast flags --collect`, then run",
         path.string());
  std::ranges::sort(folders);
  return folders;
}

void with_ir(const fs::path& file, const Compiler& compiler,
             const std::function<void(const fs::path&)>& use) {
  require_file(file);
  if (is_ir(file)) return use(file);
  if (!is_source(file)) fail("{}: not a C, C++, .ll or .bc file", file.string());
  if (!compiler.plugin) fail("{}: source has no counts; name a collected folder", file.string());
  const TemporaryFolder folder;
  use(compile(file, compiler, folder));
}

BranchTable read_code(const fs::path& file, const Compiler& compiler, Extraction extraction) {
  BranchTable table;
  with_ir(file, compiler, [&](const fs::path& ir) { table = read_module(ir, extraction); });
  table.programs[0].name = file.stem();
  return table;
}

BranchTable read_sources(const std::vector<std::string>& paths,
                         std::span<const std::string> features, Extraction extraction,
                         const Compiler& compiler) {
  std::vector<fs::path> sources;
  std::set<fs::path> seen;
  for (const std::string& path : paths)
    for (const fs::path& source : expand_source(path))
      if (seen.insert(fs::canonical(source)).second) sources.push_back(source);

  BranchTable all{.feature_names = {features.begin(), features.end()}};
  Progress progress("Reading", sources.size());
  for (const fs::path& source : sources) {
    BranchTable table = fs::is_directory(source) ? read_collected(source, extraction)
                        : is_ir(source) || is_source(source)
                            ? read_code(source, compiler, extraction)
                            : read_table(source);
    try {
      select_features(table, features);
    } catch (const Failure& failure) {
      fail("{}: {}", source.string(), failure.what());
    }
    append(all, std::move(table));
    progress.advance();
  }
  return all;
}

std::string committed_table() { return corpus::corpus_path("branches.table"); }

}  // namespace cyclecast::branches
