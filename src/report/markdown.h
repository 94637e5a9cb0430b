// The results of `diff` in GitHub's Markdown, for a pull request's comment or a job's summary.
#pragma once

#include "report/benchmarks.h"

namespace cyclecast::report {

/// Each fits in a comment, and says what it has left out for that.
std::string markdown_of(const Benchmark& benchmark);
std::string markdown_of(const Suite& suite);

}  // namespace cyclecast::report
