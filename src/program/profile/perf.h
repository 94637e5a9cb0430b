// The two forms in which Linux's perf gives its samples.
#pragma once

#include <span>

#include "program/profile/profile.h"

namespace cyclecast::profile {

bool is_perf_data(std::string_view contents);

/// Each weighs the samples by their periods, and chooses among the events as events.h says. Throws
/// Failure, naming `name`. `threads` are the other files in a folder of perf record --threads.
Profile read_perf_data(std::string_view contents, const std::string& name,
                       std::span<const std::string_view> threads = {});
Profile read_perf_script(std::string_view contents, const std::string& name);

}  // namespace cyclecast::profile
