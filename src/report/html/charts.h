#pragma once

#include <span>

#include "report/html/page.h"

namespace cyclecast::report::html {

/// Wraps shapes in a drawing of that size.
Markup svg(int width, int height, const Markup& shapes);

struct BarGroup {
  std::string label;
  std::vector<double> values;  ///< One for each series. NaN is left out.
};

/// Horizontal bars. There is a legend if the series have names.
Markup bar_chart(std::span<const BarGroup> groups, int decimals,
                 std::span<const std::string> series = {});

/// Cycles against cycles, on logarithmic axes, with the diagonal. Points that coincide are drawn as
/// one darker point, so the size does not grow with their number.
Markup scatter_chart(std::span<const float> measured, std::span<const float> predicted);

}  // namespace cyclecast::report::html
