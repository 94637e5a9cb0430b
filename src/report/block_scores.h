#pragma once

#include <cstdio>
#include <span>

#include "calibration/blocks/evaluation.h"

namespace cyclecast::report {

/// A row for each contender, then the first one's `worst` blocks.
void print_block_scores(std::span<const training::Contender> contenders,
                        const training::Examples& examples, std::size_t worst, std::FILE* out);

void print_block_scores_json(std::span<const training::Contender> contenders,
                             const training::Examples& examples, std::size_t worst, std::FILE* out);

}  // namespace cyclecast::report
