#include "versions/table.h"

#include <charconv>

#include "program/input/tables/csv.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::bench {

constexpr std::string_view table_header = "hex,cycles,kernel,version,split,constants";

std::vector<Version> read_versions(const std::string& path) {
  const std::string contents = read_file(path);
  std::string_view text = contents;
  if (input::take_row(text, ",") != table_header)
    fail("{}:1: the header is not {}", path, table_header);
  std::vector<Version> versions;
  for (std::size_t line = 2; !text.empty(); ++line) {
    std::string_view row = input::take_row(text, ",").value_or("");
    if (input::is_empty_row(row)) continue;
    Version& version = versions.emplace_back();
    if (!read_plain_hex(input::take_cell(row, ","), version.code) || version.code.empty())
      fail("{}:{}: the first cell is not code in hex", path, line);
    const std::string_view cycles = input::take_cell(row, ",");
    if (std::from_chars(cycles.begin(), cycles.end(), version.cycles).ec != std::errc())
      fail("{}:{}: the second cell is not a number of cycles", path, line);
    for (std::string* cell : {&version.kernel, &version.name, &version.split})
      *cell = input::take_cell(row, ",");
    if (!read_plain_hex(input::take_cell(row, ","), version.constants))
      fail("{}:{}: the last cell is not in hex", path, line);
  }
  return versions;
}

void write_versions(const std::string& path, const std::vector<Version>& versions) {
  std::string text = fmt::format("{}\n", table_header);
  for (const auto& [code, cycles, kernel, name, split, constants] : versions)
    text += fmt::format("{},{:.2f},{},{},{},{}\n", to_hex(code), cycles, kernel, name, split,
                        to_hex(constants));
  write_file_atomically(path, text);
}

}  // namespace cyclecast::bench
