// Each flag is one word, so libtool and CMake cannot split or misread a pair. Options go
// through -Xclang, which reaches the compiler proper and neither the assembler nor the linker.
#include <fmt/format.h>

#include "cyclecast/plugin_path.h"
#include "cyclecast/subcommands.h"
#include "estimate/read/compile.h"
#include "support/block_layout.h"
#include "support/files.h"

namespace cyclecast::tools {
namespace {

struct FlagsOptions {
  int llvm = 0;  ///< With 0, the compiler picks its plugin.
  std::string collect;
  std::string model;
  bool all_sites = false;
  bool large = false;
  bool estimate = false;
  bool lto = false;
};

/// A compiler cache sees the flags, but not the files that they name.
std::string fingerprint(std::string model) {
  if (const char* inherited = std::getenv("CYCLECAST_MODEL"); inherited && model.empty())
    model = inherited;
  std::error_code missing;
  // The plugin says what is wrong with a model that cannot be read.
  std::string contents = std::filesystem::is_regular_file(model, missing) ? read_file(model) : "";
  for (const int llvm : plugin_versions()) contents += read_file(plugin_path(llvm));
  return fmt::format("{:016x}", std::hash<std::string>()(contents));
}

std::vector<std::string> flags_for(const FlagsOptions& options) {
  const std::string plugin = options.llvm ? plugin_path(options.llvm) : plugin_loader_path();
  std::vector<std::string> settings;
  if (!options.collect.empty())
    settings.push_back("collect=" + std::filesystem::absolute(options.collect).string());
  if (!options.model.empty())
    settings.push_back("model=" + std::filesystem::absolute(options.model).string());
  if (options.all_sites) settings.emplace_back("all-sites");
  if (options.large) settings.emplace_back("large");
  settings.push_back("fingerprint=" + fingerprint(options.model));

  // A command that only links or assembles would warn that the flags are unused.
  std::vector<std::string> flags = {"--start-no-unused-arguments", "-fpass-plugin=" + plugin};
  // This loads the plugin early enough for its options to be known.
  flags.push_back("-fplugin=" + plugin);
  for (const std::string& setting : settings)
    flags.insert(flags.end(), {"-Xclang=-mllvm", "-Xclang=-cyclecast-" + setting});
  if (options.estimate)
    std::ranges::move(estimate::block_map_flags(options.lto), std::back_inserter(flags));
  if (options.lto) flags.push_back("-Wl,--load-pass-plugin=" + plugin);
  // The linker's copy of the plugin gets no options.
  if (options.lto && options.large)
    for (const auto [name, value] : block_layout_options)
      flags.push_back(fmt::format("-Wl,-mllvm,-{}={}", name, value));
  flags.emplace_back("--end-no-unused-arguments");
  return flags;
}

void print_flags(const FlagsOptions& options) {
  std::vector<std::string> flags = flags_for(options);
  bool quoted = false;
  for (std::string& flag : flags) {
    if (flag.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#!") == std::string::npos) continue;
    for (std::size_t at = 0; (at = flag.find('\'', at)) != std::string::npos; at += 4)
      flag.replace(at, 1, R"('\'')");
    flag = fmt::format("'{}'", flag);
    quoted = true;
  }
  if (quoted)
    warn(
        "a path needs quotes, which make and CMake read but $(...) does not; in a shell, use eval");
  fmt::print("{}\n", fmt::join(flags, " "));
}

}  // namespace

void add_flags(CLI::App& app) {
  const auto options = std::make_shared<FlagsOptions>();
  CLI::App& command =
      *app.add_subcommand("flags", "Print the compiler flags that load the branch plugin");
  command
      .add_option("--llvm", options->llvm,
                  "The major version of clang (default: whichever loads it)")
      ->check(CLI::Range(llvm_versions.back(), llvm_versions.front()));
  CLI::Option* collect =
      command.add_option("--collect", options->collect, "Count outcomes in DIR, to train on them")
          ->type_name("DIR");
  command.add_option("--model", options->model, "Predict with a model from `branches train`")
      ->type_name("FILE")
      ->excludes(collect);
  command.add_flag("--all-sites", options->all_sites,
                   "Write a probability for every branch, even an uncertain one");
  command.add_flag("--large", options->large,
                   "For a large program: more speed, for more code and a slower build");
  command.add_flag("--estimate", options->estimate,
                   "Store block frequencies and loop metadata in the binary, for `estimate`");
  command.add_flag("--lto", options->lto, "The build links with -flto and lld");
  command.footer("Example: clang -O2 $(cyclecast flags) -c parser.c");
  command.callback([options] { print_flags(*options); });
}

}  // namespace cyclecast::tools
