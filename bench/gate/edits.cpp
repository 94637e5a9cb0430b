#include "gate/edits.h"

#include <regex>
#include <sstream>

#include "support/files.h"

namespace cyclecast::bench {

// The group "held out" and Debian's patches were not looked at while the rules were made.
const std::vector<Program> programs = {
    {"zlib", "development", "minigzip", "./minigzip <../input"},
    {"lua", "development", "lua", "./lua ../input"},
    {"kernels", "same count", "kernels", "./kernels"},
    {"bzip2", "held out", "bzip2", "./bzip2 <../input"},
    {"mujs", "held out", "mujs", "./mujs ../input"},
    {"libyaml", "held out", "reformatter", "./reformatter <../input"},
    {"picosat", "held out", "picosat", "./picosat <../input || [ $? -ge 10 ]"},
    {"tinyxml2", "held out", "outline", "./outline ../input"},
    {"lzip", "held out", "lzip", "./lzip -c <../input"},
    {"cjson", "", "tests/json_patch_tests"},
    {"expat", "", "out/xmlwf/xmlwf"},
    {"giflib", "", "gif2rgb"},
    {"tinyxml", "", "suite"},
    {"unzip", "", "unzip"},
    {"yajl", "", "reformat"}};

namespace {

void add_written_edits(const Program& program, std::vector<Edit>& edits) {
  std::istringstream rows(read_file(bench_path("gate/edits.tsv")));
  for (std::string row; std::getline(rows, row);) {
    std::istringstream cells(row);
    std::string owner, name, file, old, replacement;
    for (std::string* cell : {&owner, &name, &file, &old, &replacement})
      std::getline(cells, *cell, '\t');
    if (owner != program.name) continue;
    if (const std::size_t place = replacement.find("@@"); place != std::string::npos)
      replacement.replace(place, 2, old);
    edits.push_back({name,
                     old.empty()
                         ? R"(sed -i "1i $NEW" "$FILE")"
                         : R"(perl -0777 -pi -e 's/\Q$ENV{OLD}/$ENV{NEW}/g or die' "$FILE")",
                     {{"FILE", file}, {"OLD", old}, {"NEW", replacement}}});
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
      edits.push_back({patch.stem(), R"(patch -Rfp1 -i "$PATCH")", {{"PATCH", patch}}, true});
  }
}

}  // namespace

std::vector<Edit> edits_of(const Program& program, const std::filesystem::path& cache) {
  std::vector<Edit> edits;
  add_written_edits(program, edits);
  const corpus::Recipe recipe = recipe_for(program.name, "gate");
  add_patches(corpus::Workshop(recipe, cache).configured_folder(), edits);
  return edits;
}

}  // namespace cyclecast::bench
