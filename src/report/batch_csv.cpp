#include "report/batch_csv.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <utility>

#include "report/csv.h"

namespace cyclecast::report {
namespace {

void append_bad_row(const input::BatchRow& row, std::string_view reason, std::string& csv) {
  append_text_cell(csv, row.hex);
  csv += ",,,,,,";
  append_text_cell(csv, fmt::format("line {}: {}", row.line, reason));
  csv += '\n';
}

void append_row(const input::BatchRow& row, const Prediction& prediction, std::string& csv) {
  if (row.hex.size() == 2 * row.bytes.size())
    csv += row.hex;
  else
    csv += to_hex(row.bytes);
  // One append, since a row's nine would take a quarter as long as predicting it.
  constexpr std::size_t most_words_size = 64;
  std::array<char, 2 * most_number_size + most_words_size> cells;
  char* end = cells.data();
  for (const float number : {prediction.cycles, prediction.latency}) {
    *end++ = ',';
    end = write_number_cell(end, number);
  }
  for (const char* word : {to_string(prediction.bottleneck), to_string(prediction.mode),
                           prediction.has_placeholder ? "1,\n" : "0,\n"}) {
    *end++ = ',';
    end = stpcpy(end, word);
  }
  csv.append(cells.data(), end - cells.data());
}

}  // namespace

estimate::BatchOutput batch_csv(std::FILE* out) {
  return {append_row, append_bad_row, [out, is_first = true](std::string_view rows) mutable {
            if (std::exchange(is_first, false))
              std::fputs("hex,cycles,latency,bottleneck,mode,placeholder,error\n", out);
            std::fwrite(rows.data(), 1, rows.size(), out);
          }};
}

}  // namespace cyclecast::report
