// Compiles one source file with clang and the plugin, and reads the machine code.
#pragma once

#include <functional>

#include "program/flow/function.h"

namespace cyclecast::estimate {

struct Compilation {
  std::string file;
  std::string folder;  ///< It is empty for here.
  std::vector<std::string> flags;
  /// A database's flags may be another compiler's, so those that clang refuses are dropped.
  bool is_from_database = false;
  std::string output;  ///< It tells apart two entries for one file, and is never written.
  std::vector<std::string> notes;
};

struct BuildOptions {
  std::function<std::string()> plugin;    ///< Its path is asked for only when there is source.
  std::function<std::string()> compiler;  ///< Likewise, a clang that can load the plugin.
  std::vector<std::string> flags;         ///< They come after -O2, and after a database's own.
  unsigned jobs = 1;
};

/// The compiler flags that store each block's address, frequency and lines. With `lto`, also those
/// that make lld do so.
std::vector<std::string> block_map_flags(bool lto);

/// The compiler's messages go to standard error. Throws Failure.
std::vector<flow::Module> compile_all(const std::vector<Compilation>& units,
                                      const BuildOptions& options);

}  // namespace cyclecast::estimate
