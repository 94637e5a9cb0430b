#include "report/batch_csv.h"

#include <fmt/core.h>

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
  csv += ',';
  append_number_cell(csv, prediction.cycles);
  csv += ',';
  append_number_cell(csv, prediction.latency);
  csv += ',';
  csv += to_string(prediction.bottleneck);
  csv += ',';
  csv += to_string(prediction.mode);
  csv += prediction.has_placeholder ? ",1,\n" : ",0,\n";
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
