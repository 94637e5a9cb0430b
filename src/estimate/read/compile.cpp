#include "estimate/read/compile.h"

#include <fmt/format.h>

#include "estimate/read/flags.h"
#include "program/input/objects/block_map.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/plugin_variables.h"
#include "support/process/process.h"
#include "support/process/temporary_folder.h"
#include "support/progress.h"

namespace cyclecast::estimate {
namespace {

constexpr std::string_view analyses = "-pgo-analysis-map=func-entry-count,bb-freq,br-prob";

struct Compiled {
  ProcessResult result;
  std::string object;
  Flags dropped;
};

ProcessResult run_clang(const Compilation& unit, const Flags& flags, const BuildOptions& options,
                        const std::string& output) {
  Command command{.arguments = {options.compiler(), "-O2"}, .folder = unit.folder};
  // The answer must not depend on what the caller's shell tells the plugin.
  for (const char* variable : plugin_variables) command.environment[variable] = "";
  const std::string plugin = options.plugin();
  const Flags own = {"-fplugin=" + plugin,
                     "-fpass-plugin=" + plugin,
                     "-gno-split-dwarf",
                     "-fno-lto",
                     "-fno-crash-diagnostics",
                     "-fno-color-diagnostics",
                     "-Qunused-arguments",
                     "-c",
                     "-o",
                     output,
                     "--",
                     unit.file};
  const Flags given = harmless_flags(plain_flags(options.flags, unit.folder), unit.folder);
  for (const Flags& part : {flags, given, block_map_flags(false), own})
    command.arguments.insert(command.arguments.end(), part.begin(), part.end());
  return run_process(command);
}

Compiled compile(const Compilation& unit, const BuildOptions& options) {
  // Whatever else a flag makes clang write goes beside the object file.
  const TemporaryFolder folder;
  const std::filesystem::path output = folder.path() / "code.o";
  Flags flags = harmless_flags(unit.flags, unit.folder);
  Compiled compiled;
  for (Flags refused; (compiled.result = run_clang(unit, flags, options, output)).status != 0;) {
    if (unit.is_from_database) refused = take_refused_flags(flags, compiled.result.err);
    if (refused.empty()) return compiled;
    compiled.dropped.insert(compiled.dropped.end(), refused.begin(), refused.end());
  }
  if (exists(output)) compiled.object = read_file(output);
  return compiled;
}

}  // namespace

std::vector<std::string> block_map_flags(bool lto) {
  std::vector<std::string> flags = {"-g", "-fbasic-block-address-map", "-fdebug-info-for-profiling",
                                    "-Xclang=-mllvm", fmt::format("-Xclang={}", analyses)};
  // -Wl would split the list at its commas.
  if (lto)
    for (const char* flag :
         {"--lto-basic-block-address-map", "-mllvm,-pgo-analysis-map=bb-freq",
          "-mllvm,-pgo-analysis-map=br-prob", "-mllvm,-pgo-analysis-map=func-entry-count"})
      flags.push_back(fmt::format("-Wl,{}", flag));
  return flags;
}

std::vector<flow::Module> compile_all(const std::vector<Compilation>& units,
                                      const BuildOptions& options) {
  std::vector<flow::Module> files;
  Progress progress("Compiling", units.size());
  const auto compile_unit = [&](std::size_t i) { return compile(units[i], options); };
  run_in_order(units.size(), options.jobs, compile_unit, [&](std::size_t i, const Compiled& made) {
    const Compilation& unit = units[i];
    inform("{}", made.result.err);
    if (made.result.status != 0) fail("{}: {} could not compile it", unit.file, options.compiler());
    if (made.object.empty())
      fail("{}: not C, C++, IR, a compile_commands.json, a recording or an ELF file", unit.file);
    flow::Module& file = files.emplace_back(input::read_block_map(made.object, unit.file));
    file.output = unit.output;
    file.notes = unit.notes;
    if (!made.dropped.empty())
      file.notes.push_back(fmt::format("Clang does not take these flags, so they are left out: {}.",
                                       fmt::join(made.dropped, " ")));
    progress.advance();
  });
  return files;
}

}  // namespace cyclecast::estimate
