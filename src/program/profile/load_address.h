// Works out where a file was loaded in a process, from the names that perf gave to its samples.
#pragma once

#include "program/profile/profile.h"

namespace cyclecast::profile {

class LoadAddresses {
 public:
  /// The file must outlive it.
  explicit LoadAddresses(const flow::CodeFile& file);

  /// Returns what to subtract from the samples' addresses to get offsets in the file. It returns
  /// nothing if the names do not agree on that, as they do not if the file has been rebuilt.
  std::optional<std::uint64_t> shift_of(const ProcessSamples& samples) const;

 private:
  struct Extent {
    std::uint64_t file_offset, size;
  };

  std::multimap<std::string, Extent, std::less<>> functions_;
};

}  // namespace cyclecast::profile
