#include "program/input/tables/labelled.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "program/input/tables/batch.h"
#include "program/input/text/text.h"
#include "support/error.h"

namespace cyclecast::input {
namespace {

std::optional<std::size_t> column_named(const TableReader& reader, StringRef name) {
  const std::vector<std::string>& header = reader.header();
  auto found = std::ranges::find(header, name);
  if (found == header.end())
    found = std::ranges::find_if(header, [&](StringRef other) { return other.starts_with(name); });
  if (found == header.end()) return std::nullopt;
  return found - header.begin();
}

std::size_t label_column(const TableReader& reader, const TableChunk& chunk) {
  if (const auto named = column_named(reader, "cycles")) return *named;
  if (const auto named = column_named(reader, "throughput")) return *named;
  if (reader.header().size() > 2)
    fail("{}:{}: no column is headed 'cycles'", reader.name(), reader.preamble().size() + 1);
  return chunk.hex_column == 0 ? 1 : 0;
}

/// Returns why `cell` is no label, or nothing.
std::string_view read_label(StringRef cell, std::string_view delimiters, double& cycles) {
  if (cell.empty()) return "the row has no cycles";
  std::string number = StringRef(plain_characters(cell)).trim().ltrim('+').str();
  // Thousands may be separated by a space.
  if (const std::size_t space = number.find(' ');
      space <= 3 && StringRef(number).substr(space + 1).take_while(llvm::isDigit).size() == 3)
    number.erase(space, 1);
  // Where commas separate the cells, a quoted "1,250" may be either a fraction or a thousand.
  const auto [whole, fraction] = cell.split(',');
  if (delimiters == "," && fraction.size() == 3 && is_decimal(fraction) && whole != "0")
    return "the comma in the cycles is ambiguous; write a decimal point and no separator";
  if (const std::size_t comma = number.rfind(','); comma != std::string::npos) {
    const std::size_t point = number.rfind('.');
    std::erase(number, point != std::string::npos && point > comma ? ',' : '.');
    std::ranges::replace(number, ',', '.');
  }
  const char* end = number.data() + number.size();
  const auto [stop, error] = std::from_chars(number.data(), end, cycles);
  if (error != std::errc() || stop != end) return "the cycles are not a number";
  return std::isfinite(cycles) && cycles > 0 ? "" : "the cycles must be positive and finite";
}

/// If `blocks generate` wrote the file: how many rows it had. Throws Failure if it is too new.
std::optional<std::size_t> generated_rows(const std::vector<std::string>& comments,
                                          const std::string& name) {
  if (comments.empty()) return std::nullopt;
  const Json heading = Json::parse(comments.front(), nullptr, /*allow_exceptions=*/false);
  if (!heading.is_object() || heading.value("format", Json()) != blocks_format.name)
    return std::nullopt;
  return read_stored(blocks_format, comments.front(), name, [](const Json& made) {
    const std::size_t count = made.at("count"), shard = made.at("shard").at(0),
                      shards = made.at("shard").at(1);
    if (shard < 1 || shard > shards) fail("its shard is out of range");
    return count * shard / shards - count * (shard - 1) / shards;
  });
}

}  // namespace

LabelledBlocks read_labelled_blocks(const std::string& path, double scale) {
  TableReader reader(path);
  LabelledBlocks data;
  for (const std::string& line : reader.preamble())
    if (const auto comment = comment_in(line)) data.comments.emplace_back(*comment);
  const std::optional<std::size_t> error_column = column_named(reader, "error");
  const std::optional<std::size_t> written = generated_rows(data.comments, reader.name());
  const std::optional<std::size_t> clean_column = column_named(reader, "clean");
  for (TableChunk chunk; reader.next(chunk);) {
    const std::size_t column = label_column(reader, chunk);
    for (BatchRows rows(chunk, &data.comments); const BatchRow* row = rows.next();) {
      const auto cell = [&](std::size_t at) { return cell_at(row->text, at, chunk.delimiters); };
      const std::string_view label = cell(column);
      if (label.empty() && error_column && !cell(*error_column).empty()) {
        ++data.skipped;
        continue;
      }
      double cycles = 0;
      std::string_view problem = row->error;
      if (problem.empty()) problem = read_label(label, chunk.delimiters, cycles);
      // An unquoted decimal comma splits the label in two.
      if (problem.empty() && reader.header().size() == column + 1 && is_decimal(cell(column + 1)))
        problem = "the row has more cells than the header; write a decimal point";
      if (problem.empty() && written && clean_column && cell(*clean_column).empty())
        problem = "the row is cut off";
      if (!problem.empty())
        fail("{}:{}: {}: '{}'", reader.name(), row->line, problem, excerpt(row->text));
      data.blocks.push_back(
          {row->bytes, cycles * scale, row->line, !clean_column || cell(*clean_column) != "0"});
    }
  }
  if (data.blocks.empty()) fail("{}: no rows with a block and its cycles", reader.name());
  if (const std::size_t rows = data.blocks.size() + data.skipped; written && rows < *written)
    warn("{}: it has only {} of the {} rows that were generated", reader.name(), rows, *written);
  return data;
}

}  // namespace cyclecast::input
