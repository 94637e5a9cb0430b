// Tells the tables and strings that hand-written assembly keeps in .text from its code.
#pragma once

#include "program/flow/extents.h"

namespace cyclecast::flow {

/// Whether these bytes, which no jump leads to, start with data.
bool starts_with_data(ByteView bytes);

/// Whether what lies between two symbols, or after a function's known end, is data. Something with
/// a name is only taken for data on firm evidence, so that no function vanishes without a word.
bool is_data(const Extent& piece);

}  // namespace cyclecast::flow
