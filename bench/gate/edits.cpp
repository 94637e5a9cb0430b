#include "gate/edits.h"

#include <fmt/core.h>

#include <regex>
#include <sstream>

#include "support/files.h"

namespace cyclecast::bench {
namespace {

/// The texts reach the script as variables, so that they need no quoting.
void add_replacement(const std::string& file, const std::string& old, std::string replacement,
                     Edit& edit) {
  if (file == "FLAGS") {
    edit.environment["CORPUS_FLAGS"] = replacement;
    return;
  }
  if (const std::size_t place = replacement.find("@@"); place != std::string::npos)
    replacement.replace(place, 2, old);
  const std::size_t number = edit.environment.size();
  edit.environment[fmt::format("OLD{}", number)] = old;
  edit.environment[fmt::format("NEW{}", number)] = replacement;
  edit.script +=
      old.empty()
          ? fmt::format(R"(sed -i "1i $NEW{}" {})", number, file)
          : fmt::format(R"(perl -0777 -pi -e 's/\Q$ENV{{OLD{0}}}/$ENV{{NEW{0}}}/g or die' {1})",
                        number, file);
  edit.script += '\n';
}

void add_written_edits(const Program& program, std::vector<Edit>& edits) {
  for (const std::vector<std::string>& row : read_rows("gate/edits.tsv", 6)) {
    if (row[0] != program.name) continue;
    if (edits.empty() || edits.back().name != row[1]) edits.push_back({row[1], row[2]});
    add_replacement(row[3], row[4], row[5], edits.back());
  }
}

/// Most of these patches are commits of the program's authors, which Debian has taken over.
void add_patches(const std::filesystem::path& source, std::vector<Edit>& edits) {
  const std::filesystem::path folder = source / "debian/patches";
  if (!exists(folder / "series")) return;
  const std::regex changed_code(R"(\+\+\+ \S+\.(c|cc|cpp|h)\b)");
  std::istringstream series(read_file(folder / "series"));
  for (std::string name; std::getline(series, name);) {
    const std::filesystem::path patch = folder / name;
    if (!is_regular_file(patch) || !std::regex_search(read_file(patch), changed_code)) continue;
    // A later patch may have changed the same lines.
    if (run_process({.arguments = {"patch", "-Rfp1", "--dry-run", "-i", patch}, .folder = source})
            .status == 0)
      edits.push_back(
          {patch.stem(), "patch", R"(patch -Rfp1 -i "$PATCH")", {{"PATCH", patch}}, true});
  }
}

}  // namespace

std::vector<Edit> edits_of(const Program& program, const std::filesystem::path& cache) {
  if (!program.is_built()) return {};
  std::vector<Edit> edits;
  add_written_edits(program, edits);
  const corpus::Recipe recipe = recipe_for(program.name, "gate");
  add_patches(corpus::Workshop(recipe, cache).configured_folder(), edits);
  return edits;
}

}  // namespace cyclecast::bench
