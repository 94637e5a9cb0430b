// The two forms in which Linux's perf gives its samples.
#pragma once

#include "profile/profile.h"

namespace cyclecast::profile {

bool is_perf_data(std::string_view contents);

/// Each takes only the event that has the most samples. Throws Failure, naming `name`.
Profile read_perf_data(std::string_view contents, const std::string& name);
Profile read_perf_script(std::string_view contents, const std::string& name);

}  // namespace cyclecast::profile
