#include "estimate/read/build.h"

#include <fmt/format.h>
#include <llvm/BinaryFormat/Magic.h>

#include <filesystem>

#include "estimate/read/compile_commands.h"
#include "program/input/objects/block_map.h"
#include "program/input/text/text.h"
#include "support/error.h"

namespace cyclecast::estimate {
namespace {

namespace fs = std::filesystem;

Build recorded_build(std::string_view text, const std::string& name, std::size_t inputs) {
  if (inputs > 1)
    fail("{}: a recording holds a whole run, so it must be the only input; diff compares two",
         name);
  Build build(recording::read_recording(text, name));
  if (build[0].functions.empty()) fail("{}: this recording holds no code", name);
  return build;
}

/// Clang goes by the extension, which misleads it for headers and for LTO's object files.
std::vector<std::string> language_flags(const fs::path& path, llvm::file_magic magic) {
  if (magic == llvm::file_magic::bitcode) return {"-x", "ir"};
  if (path.extension() == ".h") return {"-x", "c"};
  if (path.extension() == ".hpp" || path.extension() == ".hh") return {"-x", "c++"};
  return {};
}

}  // namespace

bool starts_as_recording(const std::string& path) {
  std::string start;
  std::error_code missing;
  return fs::is_regular_file(path, missing) && FileReader(path).read_some(start) &&
         recording::is_recording(start);
}

Build load_build(const std::vector<std::string>& paths, const BuildOptions& options) {
  Build build;
  std::vector<Compilation> units;
  for (fs::path path : paths) {
    if (fs::is_directory(path)) path /= "compile_commands.json";
    if (starts_as_recording(path)) return recorded_build(read_file(path), path, paths.size());
    const input::InputFile file(path);
    const llvm::StringRef contents = file.contents();
    const llvm::file_magic magic = llvm::identify_magic(contents);
    if (contents.starts_with("\177ELF")) {
      if (build.emplace_back(input::read_block_map(contents, file.name())).functions.empty())
        fail(
            "{}: it was not built for `estimate`; build it with clang and the flags that "
            "`cyclecast "
            "flags --estimate` prints (add --lto with -flto), pass its source, or `cyclecast "
            "record` a run of it",
            file.name());
    } else if (magic == llvm::file_magic::archive) {
      fail("{}: this is an archive; pass its object files, or the linked program", file.name());
    } else if (path.extension() == ".s" || path.extension() == ".S") {
      fail("{}: assembly has no frequencies; pass its source, or use predict", file.name());
    } else if (const std::string text = input::to_utf8(contents, path);
               recording::is_recording(text)) {
      return recorded_build(text, path, paths.size());
    } else if (path.extension() == ".json") {
      std::ranges::move(read_compile_commands(text, path), std::back_inserter(units));
    } else {
      units.push_back({.file = path, .flags = language_flags(path, magic)});
    }
  }
  std::ranges::move(compile_all(units, options), std::back_inserter(build));
  if (std::ranges::all_of(build, [](const auto& file) { return file.functions.empty(); }))
    fail("{}: no function is compiled to code; inline, static and template ones need a caller",
         fmt::join(paths, ", "));
  return build;
}

void keep_what_both_have(Build& one, Build& other) {
  if (!one.run || !other.run || one.run->has_events() == other.run->has_events()) return;
  Build& newer = one.run->has_events() ? one : other;
  newer.run->contexts.clear();
  newer.run->hidden_code.clear();
  newer.front().notes.emplace_back(
      "Only one recording has cache misses, mispredictions, system calls and callers, so the "
      "comparison uses none of them. Record the other again to have them.");
}

}  // namespace cyclecast::estimate
