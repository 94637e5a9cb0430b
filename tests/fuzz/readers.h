// Each reader that this project wrote, with a use of what it has read. The fuzzers and the tests
// that replay their findings both call these. CONTRIBUTING.md says how to fuzz.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "support/error.h"

namespace cyclecast::fuzz {

using Reader = void(std::string_view contents);

Reader listings;  ///< It also reads assembly.
Reader hex;
Reader tables;
Reader objects;
Reader runs;  ///< These are recordings, the recorder's logs and perf's output.
Reader block_models;
Reader branch_files;

inline void require(bool promise) {
  if (!promise) std::abort();
}

/// Returns whether the reader took the contents. It may refuse them only with a message.
inline bool accepts(Reader& reader, std::string_view contents) {
  try {
    reader(contents);
    return true;
  } catch (const Failure& failure) {
    require(*failure.what() != '\0');
    return false;
  }
}

/// Returns the path of a file with these contents, which lasts until the next call.
std::string file_with(std::string_view contents);

}  // namespace cyclecast::fuzz
