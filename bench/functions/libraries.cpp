// Only a few sources of each program are wanted. So its recipe's build runs with a launcher that
// just notes their flags, and then the script `build` compiles them.
#include "functions/libraries.h"

#include <fmt/format.h>

#include "programs/builds.h"

namespace cyclecast::bench {
namespace {

std::filesystem::path held_out_model(const std::filesystem::path& cache) {
  std::vector<std::string> exclusions;
  for (const auto& group : {held_out_libraries, development_libraries})
    for (const std::string& program : group)
      if (program != "kernels")
        exclusions.push_back("--exclude=" + recipe_for(program, "functions").family);
  std::filesystem::path model = cache / "functions/held-out.model";
  train_once(model, exclusions);
  return model;
}

}  // namespace

std::filesystem::path library_path(const std::filesystem::path& cache, const std::string& program,
                                   const std::string& variant) {
  return cache / "functions" / fmt::format("{}.{}.so", program, variant);
}

void build_libraries(const std::filesystem::path& cache, const std::string& program,
                     std::vector<std::string> variants) {
  std::erase_if(variants, [&](auto& one) { return exists(library_path(cache, program, one)); });
  if (variants.empty()) return;
  corpus::Recipe recipe = recipe_for(program, "functions");
  recipe.build = fmt::format(R"(read -r WANTED _ < <("$BENCH/build" {0})
      (export WANTED CORPUS_LAUNCHER=$BENCH/note-flags; {1}) || true
      "$BENCH/build" {0} "$FOLDER" {2})",
                             program, recipe.build, fmt::join(variants, " "));
  corpus::Workshop(recipe, cache)
      .build({{"BENCH", bench_path("functions")},
              {"BIN", program_folder()},
              {"FOLDER", cache / "functions"},
              {"CYCLECAST_MODEL", held_out_model(cache)}});
}

}  // namespace cyclecast::bench
