// Tables of blocks as spreadsheets save them, read in chunks that threads can share out.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "program/input/tables/csv.h"
#include "support/files.h"

namespace cyclecast::input {

/// Whole rows. A chunk stands alone: reading it needs nothing of the reader's.
struct TableChunk {
  std::string text;
  std::size_t first_line = 1;
  std::string delimiters;  ///< The table's own, or all the usual ones if it has a single column.
  std::size_t hex_column = 0;
};

/// Cuts a file, or standard input for "-", into chunks of about 64 KiB. For one thread at a time.
/// Throws Failure, naming the file.
class TableReader {
 public:
  explicit TableReader(const std::string& path);

  /// Fills `chunk`, reusing its storage. False at the end.
  bool next(TableChunk& chunk);

  const std::string& name() const { return file_.name(); }
  /// The columns' names in lower case. Empty if there is no header.
  const std::vector<std::string>& header() const { return header_; }
  /// The lines above the header.
  const std::vector<std::string>& preamble() const { return preamble_; }

 private:
  bool read_more();
  std::size_t whole_rows();
  void find_header();

  FileReader file_;
  TableChunk pending_;
  std::vector<std::string> header_;
  std::vector<std::string> preamble_;
  bool ended_ = false;
  bool returns_end_lines_ = false;
};

}  // namespace cyclecast::input
