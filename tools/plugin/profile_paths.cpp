#include "plugin/profile_paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

namespace cyclecast::plugin {

using namespace llvm;

std::vector<std::string> profiles_on_command_line() {
  const auto file = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!file) return {};
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<const char*> arguments;
  for (const StringRef argument : split((*file)->getBuffer(), '\0'))
    arguments.push_back(saver.save(argument).begin());
  consumeError(
      cl::ExpansionContext(memory, cl::TokenizeGNUCommandLine).expandResponseFiles(arguments));

  std::vector<std::string> paths;
  for (const StringRef argument : reverse(arguments)) {
    const auto [flag, value] = argument.split('=');
    // The last is the form that the driver passes on when the compiler is a process of its own.
    if (!is_contained({"-fprofile-instr-use", "-fprofile-use", "-fprofile-instrument-use-path"},
                      flag))
      continue;
    const StringRef path = value.empty() ? "." : value;
    paths.push_back((path + (sys::fs::is_directory(path) ? "/default.profdata" : "")).str());
  }
  return paths;
}

}  // namespace cyclecast::plugin
