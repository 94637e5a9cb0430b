// The two forms in which Linux's perf gives its samples.
#pragma once

#include <span>

#include "program/profile/profile.h"

namespace cyclecast::profile {

/// The kernel has the upper half of every address space.
inline bool is_in_kernel(std::uint64_t address) { return static_cast<std::int64_t>(address) < 0; }

bool is_perf_data(std::string_view contents);

/// Each weighs the samples by their periods, and chooses among the events as events.h says. Throws
/// Failure, naming `name`. `threads` are the other files in a folder of perf record --threads.
Profile read_perf_data(std::string_view contents, const std::string& name,
                       std::span<const std::string_view> threads = {});
Profile read_perf_script(std::string_view contents, const std::string& name);

}  // namespace cyclecast::profile
