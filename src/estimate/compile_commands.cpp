#include "estimate/compile_commands.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <filesystem>
#include <set>

#include "support/stored_file.h"

namespace cyclecast::estimate {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> arguments_of(const Json& entry) {
  if (entry.contains("arguments")) return entry["arguments"];
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(entry.at("command").get<std::string>(), saver, words);
  return {words.begin(), words.end()};
}

/// Clang reads the flags of a build that may use GCC, so its warnings say little and stop nothing.
Compilation compilation_of(const Json& entry, const fs::path& database) {
  static const std::set<std::string> name_an_output = {"-o", "-MF", "-MT", "-MQ", "-MJ"};
  const fs::path folder = database.parent_path() / entry.at("directory").get<std::string>();
  Compilation unit{.file = entry.at("file"), .folder = folder, .flags = {"-w"}};
  const fs::path source = fs::weakly_canonical(folder / unit.file);
  const std::vector<std::string> words = arguments_of(entry);
  auto word = words.begin();
  // The compiler, and a launcher such as ccache before it.
  for (; word != words.end() && !word->starts_with('-') && !word->starts_with('@'); ++word)
    if (word->find("++") != std::string::npos) unit.flags.emplace_back("--driver-mode=g++");
  for (; word < words.end(); ++word) {
    if (name_an_output.contains(*word) && word + 1 != words.end())
      ++word;
    else if (word->starts_with('-')
                 ? !word->starts_with("-M") && !word->starts_with("-Wp,-M") && *word != "--"
                 : fs::weakly_canonical(folder / *word) != source)
      unit.flags.push_back(*word);
  }
  return unit;
}

bool is_c_or_cpp(const fs::path& file) {
  static const std::set<fs::path> extensions = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
  return extensions.contains(file.extension());
}

}  // namespace

std::vector<Compilation> read_compile_commands(const std::string& text, const std::string& path) {
  std::vector<Compilation> units;
  std::size_t number = 0;
  try {
    const Json entries = Json::parse(text);
    if (!entries.is_array()) fail("{}: not a compilation database, which is a JSON array", path);
    for (const Json& entry : entries) {
      ++number;
      Compilation unit = compilation_of(entry, fs::absolute(path));
      if (is_c_or_cpp(unit.file))
        units.push_back(std::move(unit));
      else
        warn("{}: {} is left out, since it is neither C nor C++", path, unit.file);
    }
  } catch (const Json::exception& error) {
    fail("{}: {}{}", path, number > 0 ? fmt::format("entry {}: ", number) : "", error.what());
  }
  if (units.empty()) fail("{}: it lists no C or C++ file", path);
  return units;
}

}  // namespace cyclecast::estimate
