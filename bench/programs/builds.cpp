#include "programs/builds.h"

#include <sstream>

#include "support/error.h"
#include "support/files.h"

namespace cyclecast::bench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> executables_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::recursive_directory_iterator(folder))
    if (file.extension() == ".layout-0") files.push_back(fs::path(file).replace_extension());
  return files;
}

}  // namespace

fs::path bench_path(const std::string& name) { return fs::path(BENCH_FOLDER) / name; }

corpus::Recipe recipe_for(const std::string& program, const std::string& benchmark) {
  if (program != "kernels")
    return corpus::read_recipe(corpus::corpus_path("recipes") / (program + ".recipe"));
  return {.name = benchmark + "-kernels",
          .package = "none",
          .configure = fmt::format("cp '{}' .", bench_path(benchmark + "/kernels.c").string()),
          .build = "$CC -o kernels kernels.c\n"};
}

void build_layouts(const corpus::Workshop& workshop, corpus::Environment environment,
                   const fs::path& folder) {
  constexpr std::size_t seeds = 1'000'000;
  environment["CORPUS_FLAGS"] +=
      " -ffunction-sections -fuse-ld=lld --ld-path=" + bench_path("programs/ld").string();
  environment["LAYOUTS"] = std::to_string(layout_count);
  environment.insert(
      {"LAYOUT_SEED", std::to_string(1 + std::hash<std::string>()(folder.filename()) % seeds)});
  workshop.build(environment);
  if (executables_in(workshop.work_folder()).empty()) fail("its build links nothing with $CC");
  fs::remove_all(folder);
  fs::create_directories(folder.parent_path());
  fs::rename(workshop.work_folder(), folder);
}

void choose_layout(const fs::path& folder, int layout) {
  for (const fs::path& file : executables_in(folder)) {
    fs::remove(file);
    fs::create_hard_link(fmt::format("{}.layout-{}", file.string(), layout), file);
  }
}

double code_size(const fs::path& folder) {
  double bytes = 0;
  for (const fs::path& file : executables_in(folder)) {
    std::istringstream rows(read_file(file.string() + ".sections"));
    for (std::string row; std::getline(rows, row);)
      if (row.starts_with(".text")) bytes += std::stod(row.substr(row.find(' ')));
  }
  return bytes;
}

void train_once(const fs::path& model, const std::vector<std::string>& arguments) {
  if (fs::exists(model)) return;
  fs::create_directories(model.parent_path());
  Command command{.arguments = {program_folder() / "cyclecast", "branches", "train", "--no-tuning",
                                "--output", model}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  output_of(command);
}

}  // namespace cyclecast::bench
