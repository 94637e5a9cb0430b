// A recipe says how to build one Debian source package and how to exercise its programs.
// docs/corpus.md gives the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cyclecast::corpus {

/// Every workload runs once on each of this many sets of input files, numbered from 1.
constexpr int input_count = 2;

struct Workload {
  std::string program;
  std::string script;
};

struct Recipe {
  std::string name;  ///< The file's, without its extension.
  std::string text;  ///< The whole file.
  std::string package;
  std::string family;
  std::string area;
  std::string language;
  std::vector<std::string> needs;  ///< Debian packages that must be installed to build it.
  std::string configure;           ///< A script that runs once, without the plugin.
  std::string build;
  std::vector<Workload> workloads;
};

/// A file or folder of the corpus that comes with cyclecast, such as "recipes".
std::filesystem::path corpus_path(const char* name);

/// Throws Failure, naming the file and the line.
Recipe read_recipe(const std::filesystem::path& file);

/// The folder's recipe files, in order of name: those named, or all. Throws Failure on an unknown
/// name.
std::vector<std::filesystem::path> find_recipes(const std::filesystem::path& folder,
                                                const std::vector<std::string>& names);

}  // namespace cyclecast::corpus
