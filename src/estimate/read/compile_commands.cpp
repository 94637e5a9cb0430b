#include "estimate/read/compile_commands.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>
#include <set>

#include "estimate/read/flags.h"
#include "support/stored_file.h"

namespace cyclecast::estimate {
namespace {

namespace fs = std::filesystem;

Flags arguments_of(const Json& entry) {
  if (entry.contains("arguments")) return entry["arguments"];
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(entry.at("command").get<std::string>(), saver, words);
  return {words.begin(), words.end()};
}

/// Returns what follows the prefix in the last flag that has it.
std::optional<std::string> value_of(const Flags& flags, std::string_view prefix) {
  const auto found = std::find_if(flags.rbegin(), flags.rend(), [&](const std::string& flag) {
    return flag.starts_with(prefix);
  });
  return found == flags.rend() ? std::nullopt : std::optional(found->substr(prefix.size()));
}

bool precompiles_header(const Flags& flags) {
  return value_of(flags, "-x").value_or("").ends_with("-header") ||
         value_of(flags, "-Xclang=-emit-pch");
}

/// A cross compiler's name starts with its target, as aarch64-linux-gnu-gcc does.
bool is_for_another_target(const std::string& compiler, const Flags& flags) {
  const llvm::Triple target(value_of(flags, "--target=").value_or(compiler));
  const bool is_native = target.getArch() == llvm::Triple::UnknownArch ||
                         (target.getArch() == llvm::Triple::x86_64 && target.isOSBinFormatELF() &&
                          !compiler.starts_with("x86_64-w64"));
  return !is_native || std::ranges::count(flags, "-m32") > 0;
}

void adapt_to_clang(const std::string& compiler, Compilation& unit) {
  Flags& flags = unit.flags;
  if (is_for_another_target(compiler, flags)) {
    // The target's own headers are the last resort, since those of its C library would not fit.
    if (const auto root = value_of(flags, "--sysroot="))
      flags.push_back("-idirafter" + *root + "/usr/include");
    erase_flags(flags, {"-m", "--target=", "--sysroot=", "--gcc-toolchain="});
    unit.notes.emplace_back("The build is for another target, but clang's x86-64 code is costed.");
  }
  if (compiler.find("clang") == std::string::npos) {
    erase_flags(flags, {"-fprofile-use", "-fauto-profile", "-fplugin"});
    unit.notes.push_back(
        fmt::format("The build uses {}, but clang's x86-64 code is costed.", compiler));
  }
  if (!value_of(flags, "-O")) {
    flags.emplace_back("-O0");
    unit.notes.emplace_back(
        "The build has no -O flag, so its code is not optimized; `-- -O2` adds one.");
  }
  if (compiler.find("++") != std::string::npos) flags.emplace_back("--driver-mode=g++");
  // The build's warnings say little here, and must stop nothing.
  flags.emplace_back("-w");
}

/// There is none for a header that is precompiled, since that makes no code.
std::optional<Compilation> compilation_of(const Json& entry, const fs::path& database) {
  const fs::path folder = database.parent_path() / entry.at("directory").get<std::string>();
  Compilation unit{.file = entry.at("file"), .folder = folder, .is_from_database = true};
  const fs::path source = fs::weakly_canonical(folder / unit.file);
  Flags words = plain_flags(arguments_of(entry), folder);
  std::erase_if(words, [&](const std::string& word) {
    return !word.starts_with('-') && fs::weakly_canonical(folder / word) == source;
  });
  // A launcher such as ccache may come before the compiler.
  const auto first_flag =
      std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  if (first_flag == words.begin())
    fail("{}: the command of {} names no compiler", database.string(), unit.file);
  unit.flags.assign(first_flag, words.end());
  if (precompiles_header(unit.flags)) return std::nullopt;
  unit.output = value_of(unit.flags, "-o").value_or(entry.value("output", ""));
  adapt_to_clang(fs::path(first_flag[-1]).filename(), unit);
  return unit;
}

bool is_c_or_cpp(const fs::path& file) {
  static const std::set<fs::path> extensions = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cppm"};
  return extensions.contains(file.extension());
}

}  // namespace

std::vector<Compilation> read_compile_commands(const std::string& text, const std::string& path) {
  std::vector<Compilation> units;
  std::size_t number = 0;
  try {
    const Json entries = Json::parse(text);
    if (!entries.is_array())
      fail("{}: not a recording, or a compilation database, which is a JSON array", path);
    for (const Json& entry : entries) {
      ++number;
      std::optional<Compilation> unit = compilation_of(entry, fs::absolute(path));
      if (unit && is_c_or_cpp(unit->file))
        units.push_back(std::move(*unit));
      else if (unit)
        warn("{}: {} is left out, since it is neither C nor C++", path, unit->file);
    }
  } catch (const Json::parse_error& error) {
    fail("{}: not a recording or a compilation database: {}", path,
         text.empty() ? "the file is empty" : fmt::format("invalid JSON at byte {}", error.byte));
  } catch (const Json::exception& error) {
    fail("{}: {}{}", path, number > 0 ? fmt::format("entry {}: ", number) : "", error.what());
  }
  if (units.empty()) fail("{}: it lists no C or C++ file", path);
  return units;
}

}  // namespace cyclecast::estimate
