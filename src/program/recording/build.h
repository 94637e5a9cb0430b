// Code with frequencies, whether a compiler or a recording has supplied them.
#pragma once

#include "program/recording/recording.h"

namespace cyclecast::recording {

struct Build : std::vector<flow::Module> {
  using vector::vector;
  explicit Build(Recording recording) : run(std::move(recording)) {
    push_back(std::move(run->code));
  }

  /// What a recording holds beside its code, which is the one module.
  std::optional<Recording> run;
};

}  // namespace cyclecast::recording
