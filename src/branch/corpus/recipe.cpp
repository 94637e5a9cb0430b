#include "branch/corpus/recipe.h"

#include <algorithm>
#include <iterator>
#include <regex>
#include <sstream>

#include "support/error.h"
#include "support/files.h"
#include "support/process/process.h"

namespace cyclecast::corpus {
namespace {

namespace fs = std::filesystem;

/// Returns what is wrong with the field, or nothing.
std::string set_field(Recipe& recipe, const std::string& key, const std::string& value) {
  static const std::regex plain_name("[a-z0-9][a-z0-9+._-]*");
  std::istringstream stream(value);
  const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  const auto is_plain = [](const std::string& word) { return std::regex_match(word, plain_name); };
  if ((key == "package" || key == "program") && !is_plain(value))
    return fmt::format("'{}' is not a name of lower-case letters, digits and +._-", value);
  if (key == "needs" && !std::ranges::all_of(words, is_plain))
    return "'needs' takes names of Debian packages";
  if (key == "run" && recipe.workloads.empty()) return "'run' must follow a 'program'";

  if (key == "package")
    recipe.package = value;
  else if (key == "family")
    recipe.family = value;
  else if (key == "area")
    recipe.area = value;
  else if (key == "language")
    recipe.language = value;
  else if (key == "needs")
    recipe.needs.insert(recipe.needs.end(), words.begin(), words.end());
  else if (key == "configure")
    recipe.configure += value + '\n';
  else if (key == "build")
    recipe.build += value + '\n';
  else if (key == "program")
    recipe.workloads.push_back({.program = value});
  else if (key == "run")
    recipe.workloads.back().script += value + '\n';
  else
    return fmt::format("unknown key '{}'", key);
  return "";
}

}  // namespace

fs::path corpus_path(const char* name) {
  return fs::weakly_canonical(program_folder() / "../share/cyclecast/corpus") / name;
}

Recipe read_recipe(const fs::path& file) {
  Recipe recipe{.name = file.stem(), .text = read_file(file), .family = file.stem()};
  static const std::regex field(R"(\s*(\w+)\s*:\s*(.*?)\s*)"), blank(R"(\s*(#.*)?\s*)");
  std::istringstream lines(recipe.text.substr(recipe.text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    if (std::regex_match(line, blank)) continue;
    std::smatch match;
    const std::string fault = std::regex_match(line, match, field)
                                  ? set_field(recipe, match[1], match[2])
                                  : "expected 'key: value'";
    if (!fault.empty()) fail("{}:{}: {}", file.string(), number, fault);
  }
  if (recipe.package.empty() || recipe.build.empty() || recipe.workloads.empty())
    fail("{}: a recipe needs a 'package', a 'build' and a 'program'", file.string());
  for (const Workload& workload : recipe.workloads)
    if (workload.script.empty()) fail("{}: {} has no 'run'", file.string(), workload.program);
  return recipe;
}

std::vector<fs::path> find_recipes(const fs::path& folder, const std::vector<std::string>& names) {
  if (!fs::is_directory(folder)) fail("{}: no such folder of recipes", folder.string());
  for (const std::string& name : names)
    if (!fs::exists(folder / (name + ".recipe")))
      fail("there is no recipe '{}'; `cyclecast corpus list` shows them", name);
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder))
    if (file.extension() == ".recipe" &&
        (names.empty() || std::ranges::count(names, file.stem().string())))
      files.push_back(file);
  std::ranges::sort(files);
  return files;
}

}  // namespace cyclecast::corpus
