// Records workload.c, for the tests of the reports.
#pragma once

#include "estimate/estimating.h"

namespace cyclecast::testing {

struct Workload {
  int steps = 100'000;
  int system_calls = 1000;
  int status = 0;
};

/// Leaves the program in the scratch folder as "program", and returns the recording's path.
inline std::string record_workload(const Scratch& scratch, const std::string& name,
                                   Workload workload = {}) {
  const Outcome outcome =
      shell(fmt::format("gcc -O1 -g -no-pie -Iinclude -DSTEPS={} -DCALLS={} -DSTATUS={} "
                        "tests/report/workload.c -o {p} && "
                        "cyclecast record -o '{r}' -- {p}",
                        workload.steps, workload.system_calls, workload.status,
                        fmt::arg("p", scratch.path("program")), fmt::arg("r", scratch.path(name))));
  EXPECT_EQ(outcome.status, workload.status != 0) << outcome.err;
  return scratch.path(name);
}

}  // namespace cyclecast::testing
