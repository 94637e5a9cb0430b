#include "report/measurements.h"

#include <fmt/format.h>

#include "report/csv.h"
#include "report/predictions.h"
#include "report/regions.h"
#include "support/plural.h"
#include "x86/host.h"

namespace cyclecast::report {
namespace {

const char* mode_name(const timing::Measurement& measurement) {
  return to_string(measurement.mode);
}

const char* doubt_about(const timing::Measurement& measurement) {
  if (measurement.clean) return "";
  return measurement.calm ? ", NOT CLEAN (the processes disagree)" : ", NOT CLEAN (noisy machine)";
}

Json block_json(const MeasuredRegion& measured) {
  const auto& [region, measurement, predicted] = measured;
  Json block = {{"name", region.name},
                {"hex", to_hex(region.bytes)},
                {"mode", mode_name(measurement)},
                {"cycles", nullptr}};
  if (measurement.error.empty()) {
    block["cycles"] = rounded(measurement.cycles);
    block["spread"] = rounded(measurement.spread);
    block["least"] = rounded(measurement.least);
    block["most"] = rounded(measurement.most);
    block["calm"] = measurement.calm;
    block["clean"] = measurement.clean;
  } else {
    block["error"] = measurement.error;
  }
  block["predicted"] = predicted ? Json(rounded(*predicted)) : Json();
  add_place_and_notes(region, measurement.notes, block);
  return block;
}

}  // namespace

void print_text(MeasuredRegions regions, const Model& model, std::FILE* out) {
  for (const auto& [region, measurement, predicted] : regions) {
    if (!measurement.error.empty()) {
      fmt::print(out, "no measurement for {}: {}\n", title_of(region), measurement.error);
      continue;
    }
    fmt::print(out,
               "{:.2f} cycles per iteration, spread {:.1f}% ({:.2f} to {:.2f}){}, measured on {}\n",
               measurement.cycles, 100 * measurement.spread, measurement.least, measurement.most,
               doubt_about(measurement), x86::host().name);
    fmt::print(out, "  {}: {}, {}\n", title_of(region), mode_name(measurement),
               pluralize(region.bytes.size(), "byte"));
    if (predicted)
      fmt::print(out, "  predicted: {:.2f} ({:+.0f}%) for {}\n", *predicted,
                 100 * (*predicted / measurement.cycles - 1), model_title(model));
    print_notes(region.notes, out);
    print_notes(measurement.notes, out);
  }
}

void print_json(MeasuredRegions regions, const Model& model, std::FILE* out) {
  fmt::print(out, R"({{"cpu":{},"protocol":{},"model":{},"blocks":[)", json_text(x86::host().name),
             timing::protocol_version,
             json_text({{"cpu", model.cpu()}, {"source", model.source()}}));
  const char* separator = "\n";
  for (const MeasuredRegion& measured : regions)
    fmt::print(out, "{}{}", std::exchange(separator, ",\n"), json_text(block_json(measured)));
  fmt::print(out, "\n]}}\n");
}

void print_csv_rows(MeasuredRegions regions, std::FILE* out) {
  for (const auto& [region, measurement, predicted] : regions) {
    std::string row;
    append_text_cell(row, region.bytes.empty() ? region.name : to_hex(region.bytes));
    if (measurement.error.empty()) {
      row += fmt::format(",{:.3f},{:.3f},", measurement.cycles, measurement.spread);
      if (predicted) append_number_cell(row, *predicted);
      row += fmt::format(",{},{:d},{},", mode_name(measurement), measurement.clean,
                         timing::protocol_version);
      append_text_cell(row, fmt::to_string(fmt::join(measurement.notes, " ")));
      row += ',';
    } else {
      row += ",,,,,,,,";
      append_text_cell(row, fmt::format("line {}: {}", region.source_line, measurement.error));
    }
    fmt::print(out, "{}\n", row);
  }
}

}  // namespace cyclecast::report
