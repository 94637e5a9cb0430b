// What `measure` has to say: each timing, with the prediction beside it.
#pragma once

#include <cyclecast/cyclecast.hpp>

#include <cstdio>
#include <optional>
#include <span>

#include "program/flow/region.h"
#include "timing/measure.h"

namespace cyclecast::report {

struct MeasuredRegion {
  flow::Region region;  ///< For a row of a batch that is not hex, its text is the name.
  timing::Measurement measurement;
  std::optional<float> predicted;
};

using MeasuredRegions = std::span<const MeasuredRegion>;

void print_text(MeasuredRegions regions, const Model& model, std::FILE* out);
void print_json(MeasuredRegions regions, const Model& model, std::FILE* out);

inline constexpr const char* measured_csv_header =
    "hex,cycles,spread,predicted,mode,clean,protocol,notes,error\n";
void print_csv_rows(MeasuredRegions regions, std::FILE* out);

}  // namespace cyclecast::report
