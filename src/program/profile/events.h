// Which of the events in a profile of perf's say where the time went.
#pragma once

#include "program/profile/profile.h"

namespace cyclecast::profile {

/// Keeps each event's samples apart, except that all the events that measure time are added up. A
/// hybrid CPU has one for each kind of core, and a user may have one for the kernel.
class EventProfiles {
 public:
  /// Returns where one more sample of the event belongs. The name is perf's, or "" if not known.
  Profile& for_sample(std::string_view event);

  /// Returns the profile of time or, with a warning, that of the event with the most samples.
  Profile best(const std::string& name) &&;

 private:
  struct Group {
    Profile profile;
    std::size_t samples = 0;
  };

  Group time_;
  std::map<std::string, Group> others_;
  std::map<std::string, Group*, std::less<>> groups_;
};

}  // namespace cyclecast::profile
