// Data files: blocks with their measured cycles.
#pragma once

#include <string>
#include <vector>

#include "support/hex.h"
#include "support/stored_file.h"

namespace cyclecast::input {

/// Of the comment that opens a set from `blocks generate`.
constexpr StoredFormat blocks_format{"cyclecast-blocks", 1};

struct LabelledBlock {
  Bytes bytes;  ///< Not empty, but not yet known to be instructions.
  double cycles;
  std::size_t line;
  bool is_clean = true;  ///< False if a column headed `clean` holds 0.
};

struct LabelledBlocks {
  std::vector<LabelledBlock> blocks;  ///< At least one, in the file's order.
  std::vector<std::string> comments;  ///< The `#` lines, without the `#`.
  std::size_t skipped = 0;            ///< Rows with no cycles and a reason in an `error` column.
};

/// Reads the columns headed hex and cycles, or else the first two, and multiplies each label by
/// `scale`. Throws Failure, naming the line, on a bad row or a label that is not positive.
LabelledBlocks read_labelled_blocks(const std::string& path, double scale = 1);

}  // namespace cyclecast::input
