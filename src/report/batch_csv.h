// The CSV that `predict --batch` prints.
#pragma once

#include <cstdio>

#include "estimate/regions/batch.h"

namespace cyclecast::report {

/// The header is written with the first rows, so a table that cannot be read prints nothing.
estimate::BatchOutput batch_csv(std::FILE* out);

}  // namespace cyclecast::report
