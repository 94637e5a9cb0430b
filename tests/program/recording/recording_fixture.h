// Builds and records programs in a scratch folder, and adds up what their recordings hold.
#pragma once

#include "program/recording/recording.h"
#include "support/error.h"
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {

class Record : public ::testing::Test {
 protected:
  Outcome run(const std::string& command) const {
    return shell(fmt::format("cd {} && {}", scratch.path(), command));
  }
  recording::Recording result() const {
    return recording::read_recording(read_file(scratch.path("run.json")), "run.json");
  }
  /// Makes a.out. The source may include <cyclecast/region.h>.
  void compile(const std::string& arguments) const {
    const Outcome outcome = run("gcc -O1 -w -I" SOURCE_DIR "/include " + arguments);
    if (outcome.status != 0) fail("{}", outcome.err);
  }
  recording::Recording record(const std::string& command = "./a.out") const {
    const Outcome outcome = run("cyclecast record -o run.json -- " + command);
    if (outcome.status != 0) fail("{}", outcome.err);
    return result();
  }
  /// `APART` keeps a function from being inlined or specialized.
  recording::Recording record_source(const std::string& source,
                                     const std::string& flags = "") const {
    compile("'-DAPART=__attribute__((noipa))' " + scratch.write("a.c", source) + " " + flags);
    return record();
  }

  Scratch scratch;
};

inline const flow::Function& function_called(const recording::Recording& run,
                                             std::string_view name) {
  const auto found = std::ranges::find(run.code.functions, name, &flow::Function::symbol);
  if (found == run.code.functions.end()) fail("no function {} was recorded", name);
  return *found;
}

inline double instructions_run(const flow::Function& function) {
  double sum = 0;
  for (const flow::Block& block : function.blocks) sum += block.count * block.instructions.size();
  return sum;
}

inline double instructions_run(const recording::Recording& run) {
  double sum = 0;
  for (const flow::Function& function : run.code.functions) sum += instructions_run(function);
  return sum;
}

/// How often the function's busiest block has run.
inline double most_runs(const flow::Function& function) {
  return std::ranges::max(function.blocks, {}, &flow::Block::count).count;
}

}  // namespace cyclecast::testing
