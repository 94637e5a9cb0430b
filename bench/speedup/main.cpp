// How much faster programs of the corpus run with the plugin, with true weights and with real PGO.
// docs/results.md has the method.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <thread>

#include "cyclecast/front_end.h"
#include "speedup/variants.h"
#include "support/error.h"
#include "support/parallel.h"

namespace cyclecast::bench {
namespace {

/// No choice is made on the two that are held out. Of `benchmarks`, only coremark and raytrace were
/// studied.
const std::map<std::string, std::vector<std::string>> groups = {
    {"development",
     {"awk", "bc", "bzip2", "clipper", "cmark", "expat", "libyaml", "lmdb", "lua", "lzip",
      "minisat", "picosat", "potrace", "tinyxml2", "ucpp", "zlib"}},
    {"kernels", {"kernels"}},
    {"large", {"sqlite", "tcc", "tcl"}},
    {"largest", {"cpython", "postgresql"}},
    {"largest-held-out", {"perl", "vim"}},
    {"held-out", {"box2d", "gifsicle", "libpng", "mawk", "mujs", "qhull", "snappy", "toga"}},
    {"benchmarks", {"benchmarks"}}};

struct Options {
  std::filesystem::path cache;
  std::vector<std::string> variants = {"again", "plugin", "control", "true", "pgo"};
  std::vector<std::string> groups = {"development", "held-out"};
  std::vector<std::string> programs;
  std::string release;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  bool build_only = false;
  RaceOptions race;
};

/// A logarithm of a ratio, with the variance of its estimate.
struct Gain {
  double mean = 0, variance = 0;
};

Gain gain_of(const std::vector<double>& samples) {
  const double count = samples.size();
  Gain gain{.mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count};
  for (const double sample : samples)
    gain.variance += std::pow(sample - gain.mean, 2) / (count - 1) / count;
  return gain;
}

struct Outcome {
  std::string program, group;
  std::map<std::string, Gain> speed;
  std::map<std::string, double> growth;  ///< The logarithm of the ratio of code sizes.
};

/// A column of the results.
struct Comparison {
  std::string name;
  std::size_t variant, baseline;  ///< Their places among the variants.
};

/// Each variant is compared with its baseline, and a repaired profile with the stale one too.
std::vector<Comparison> comparisons_of(const std::vector<Variant>& variants) {
  std::vector<Comparison> comparisons;
  const auto add = [&](const std::string& name, std::size_t variant, const std::string& baseline) {
    const std::size_t place =
        std::ranges::find(variants, baseline, &Variant::name) - variants.begin();
    if (place < variants.size()) comparisons.push_back({name, variant, place});
  };
  for (std::size_t i = 0; i < variants.size(); ++i) add(variants[i].name, i, variants[i].baseline);
  for (std::size_t i = 0; i < variants.size(); ++i)
    if (variants[i].uses_profile && variants[i].uses_plugin())
      add(variants[i].name + "/pgo", i, "pgo");
  return comparisons;
}

Outcome outcome_of(const Subject& subject, const std::string& program,
                   const std::vector<Variant>& variants, const LogTimes& times) {
  Outcome outcome{.program = program, .group = subject.model.stem()};
  const auto size_of = [&](std::size_t i) { return code_size(subject.folder_of(variants[i])); };
  for (const auto& [name, variant, baseline] : comparisons_of(variants)) {
    std::vector<double> ratios(layout_count);
    std::ranges::transform(times[baseline], times[variant], ratios.begin(), std::minus());
    outcome.speed[name] = gain_of(ratios);
    outcome.growth[name] = std::log(size_of(variant) / size_of(baseline));
  }
  return outcome;
}

double percent(double logarithm) { return 100 * std::expm1(logarithm); }

void print_programs(const std::vector<Outcome>& outcomes, const std::vector<std::string>& names) {
  constexpr double t_of_five = 2.776;
  static_assert(layout_count == 5);
  fmt::print("Speed-up in percent, with 95% intervals\n{:<15}{:>17}\n", "", fmt::join(names, ""));
  for (const Outcome& outcome : outcomes) {
    fmt::print("{:<15}", outcome.program);
    for (const std::string& name : names)
      fmt::print("{:>+11.1f} ±{:>4.1f}", percent(outcome.speed.at(name).mean),
                 percent(t_of_five * std::sqrt(outcome.speed.at(name).variance)));
    fmt::print("\n");
  }
}

void print_means(std::vector<Outcome> outcomes, const std::vector<std::string>& names,
                 const std::string& group) {
  std::erase_if(outcomes,
                [&](const Outcome& each) { return group != "all" && each.group != group; });
  if (outcomes.size() < 2) return;
  fmt::print("\nGeometric means, {} ({} programs)\n{:<16}{:>8}{:>20}{:>18}{:>11}\n", group,
             outcomes.size(), "", "speed-up", "± on these programs", "± on others", "code size");
  for (const std::string& name : names) {
    std::vector<double> means;
    double variance = 0, growth = 0;
    for (const Outcome& outcome : outcomes) {
      means.push_back(outcome.speed.at(name).mean);
      variance += outcome.speed.at(name).variance / std::pow(outcomes.size(), 2);
      growth += outcome.growth.at(name) / outcomes.size();
    }
    const Gain across = gain_of(means);
    fmt::print("{:<16}{:>+8.2f}{:>20.2f}{:>18.2f}{:>+11.2f}\n", name, percent(across.mean),
               percent(2 * std::sqrt(variance)), percent(2 * std::sqrt(across.variance)),
               percent(growth));
  }
}

std::vector<Subject> subjects_of(const Options& options, bool needs_general_model) {
  std::vector<Subject> subjects;
  for (const std::string& group : options.groups) {
    const std::filesystem::path cache = absolute(options.cache);
    const std::filesystem::path model = cache / "speedup" / (group + ".model");
    // The largest programs are not in the corpus, and have their workloads beside their recipes.
    const bool is_in_corpus = !group.starts_with("largest");
    const std::filesystem::path recipes =
        is_in_corpus ? corpus::corpus_path("recipes") : bench_path("speedup/largest");
    std::vector<std::string> exclusions;
    for (const auto& file : corpus::find_recipes(recipes, groups.at(group))) {
      corpus::Recipe profiled = corpus::read_recipe(file);
      if (is_in_corpus)
        exclusions.push_back("--exclude=" + profiled.family);
      else
        profiled.workloads.front().script.insert(0,
                                                 fmt::format("WORKLOADS='{}'\n", recipes.string()));
      corpus::Recipe timed =
          options.release.empty() ? profiled : version_in(options.release, profiled);
      std::erase_if(timed.workloads, [&](const corpus::Workload& workload) {
        return !options.programs.empty() &&
               std::ranges::count(options.programs, workload.program) == 0;
      });
      if (!timed.workloads.empty())
        subjects.push_back(
            {timed, profiled, cache, model, /*keeps_order=*/group.starts_with("large")});
    }
    if (needs_general_model) train_once(model, exclusions);
  }
  if (subjects.empty()) throw UsageFailure("--only names no program of these groups");
  return subjects;
}

void run(const Options& options) {
  std::vector<Variant> variants;
  for (const std::string& text : options.variants) {
    const Variant variant = variant_named(text);
    if (variant.baseline.empty()) continue;
    if (std::ranges::count(variants, variant.baseline, &Variant::name) == 0)
      variants.push_back(variant_named(variant.baseline));
    variants.push_back(variant);
  }
  std::vector<std::string> names;
  for (const Comparison& comparison : comparisons_of(variants)) names.push_back(comparison.name);
  if (names.empty()) throw UsageFailure("name a variant other than the plain ones");
  const std::vector<Subject> subjects =
      subjects_of(options, std::ranges::any_of(variants, [](const Variant& variant) {
                    return variant.uses_plugin() && variant.model == Model::general;
                  }));
  for_each_in_parallel(subjects.size(), options.jobs, [&](std::size_t i, unsigned) {
    fmt::print(stderr, "Building {}\n", subjects[i].recipe.name);
    for (const Variant& variant : variants) build(subjects[i], variant);
  });
  if (options.build_only) return;
  std::vector<std::vector<Outcome>> of_subjects(subjects.size());
  for_each_in_parallel(subjects.size(), options.jobs, [&](std::size_t i, unsigned core) {
    fmt::print(stderr, "Timing {}\n", subjects[i].recipe.name);
    const corpus::Workshop workshop(subjects[i].recipe, subjects[i].cache);
    std::vector<std::filesystem::path> folders;
    folders.reserve(variants.size());
    for (const Variant& variant : variants) folders.push_back(subjects[i].folder_of(variant));
    for (const corpus::Workload& workload : subjects[i].recipe.workloads)
      of_subjects[i].push_back(outcome_of(subjects[i], workload.program, variants,
                                          race(workshop, workload, folders, core, options.race)));
  });
  std::vector<Outcome> outcomes;
  for (const auto& some : of_subjects) outcomes.insert(outcomes.end(), some.begin(), some.end());
  print_programs(outcomes, names);
  for (const std::string& group : options.groups) print_means(outcomes, names, group);
  if (options.groups.size() > 1) print_means(outcomes, names, "all");
}

}  // namespace
}  // namespace cyclecast::bench

int main(int argc, char** argv) {
  using namespace cyclecast;
  bench::Options options;
  CLI::App app("Times programs of the corpus with and without the plugin.");
  app.add_option("CACHE", options.cache, "The folder of `cyclecast corpus build`")->required();
  app.add_option("VARIANT", options.variants, "What to compare with plain builds")
      ->capture_default_str();
  app.add_option("--group", options.groups, "Only these programs")
      ->allow_extra_args(false)
      ->check(CLI::IsMember(bench::groups));
  app.add_option("--only", options.programs, "Only these of the groups' programs")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--later", options.release,
                 "Time the versions in this release of Debian, with the corpus's profiles");
  app.add_option("--rounds", options.race.rounds, "Runs of each layout")
      ->check(CLI::PositiveNumber);
  app.add_option("--seconds", options.race.seconds, "The length of a run")
      ->check(CLI::PositiveNumber);
  app.add_flag("--alone", options.race.alone, "Run the variants one after another");
  app.add_flag("--build-only", options.build_only, "Leave the timing for later");
  app.add_option("-j,--jobs", options.jobs, "How many cores to use")->check(CLI::PositiveNumber);
  app.footer(
      "Example: bench-speedup ~/.cache/cyclecast/corpus plugin "
      "switches:CYCLECAST_SOURCES=switches=counts");
  app.callback([&] { bench::run(options); });
  return tools::run_front_end(app, argc, argv);
}
