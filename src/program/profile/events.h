// Which of the events in a profile of perf's say where the time went.
#pragma once

#include "program/profile/profile.h"

namespace cyclecast::profile {

/// Whether there are events, and each is one of the `names`, which are separated by blanks.
bool are_all_among(const std::vector<std::string>& events, std::string_view names);

/// Keeps each event's samples apart, except that all the events that measure time are added up. A
/// hybrid CPU has one for each kind of core, and a user may have one for the kernel.
class EventProfiles {
 public:
  /// Returns where one more sample of the event belongs. The name is perf's, or "" if not known.
  Profile& for_sample(std::string_view event);

  /// Returns the profile of time or, with a warning, that of the event with the most samples.
  Profile best(const std::string& name) &&;

 private:
  Profile time_;
  std::map<std::string, Profile> others_;
  std::map<std::string, Profile*, std::less<>> by_event_;
};

}  // namespace cyclecast::profile
