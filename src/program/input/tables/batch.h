// The rows of a --batch file:
//
//   TableReader reader(path);
//   for (TableChunk chunk; reader.next(chunk);)             // Under a lock, if threads share it.
//     for (BatchRows rows(chunk); const BatchRow* row = rows.next();) …
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "program/input/tables/table.h"
#include "support/hex.h"

namespace cyclecast::input {

struct BatchRow {
  std::size_t line = 0;
  std::string_view text;  ///< The whole row.
  std::string_view hex;   ///< As written, without quotes: any text at all if there is an `error`.
  Bytes bytes;            ///< Not empty, but not yet known to be instructions.
  std::string error;      ///< Why there are no bytes, or empty.
};

/// Walks a chunk, which must outlive it, skipping empty rows and `#` comments. A row of plain hex
/// costs no allocation.
class BatchRows {
 public:
  /// The comments are added to `comments`, if it is given.
  explicit BatchRows(const TableChunk& chunk, std::vector<std::string>* comments = nullptr)
      : chunk_(chunk),
        rest_(chunk.text),
        line_(chunk.first_line),
        comments_(comments),
        unquoted_(rest_.find('"') == std::string_view::npos) {}

  /// Valid until the next call. Null at the end.
  const BatchRow* next();

 private:
  bool take_plain_row();

  const TableChunk& chunk_;
  std::string_view rest_;
  std::size_t line_;
  std::vector<std::string>* comments_;
  bool unquoted_;
  BatchRow row_;
};

}  // namespace cyclecast::input
