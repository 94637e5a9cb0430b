#include "program/profile/events.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/text.h"
#include "support/error.h"

namespace cyclecast::profile {
namespace {

/// A name may have a unit before it and modifiers after it, as in cpu_core/cycles:u/P.
bool measures_time(llvm::StringRef event) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(event, parts, "/:,.");
  return parts.empty() || std::ranges::any_of(parts, [](llvm::StringRef part) {
           return input::has_word(
               "cycles cpu-cycles ref-cycles bus-cycles cpu-clock task-clock cpu_clk_unhalted "
               "ls_not_halted_cyc ibs_op",
               part);
         });
}

}  // namespace

Profile& EventProfiles::for_sample(std::string_view event) {
  auto found = groups_.find(event);
  if (found == groups_.end()) {
    Group& group = measures_time(event) ? time_ : others_[std::string(event)];
    if (!event.empty()) group.profile.events.push_back(input::excerpt(event));
    found = groups_.emplace(event, &group).first;
  }
  ++found->second->samples;
  return found->second->profile;
}

Profile EventProfiles::best(const std::string& name) && {
  Profile profile = std::move(time_.profile);
  if (time_.samples == 0 && !others_.empty()) {
    auto& [event, group] = *std::ranges::max_element(
        others_, {}, [](const auto& other) { return other.second.samples; });
    warn("{}: no event in it measures time, so the shares are those of {}", name,
         input::excerpt(event));
    profile = std::move(group.profile);
  }
  profile.name = name;
  profile.unit = "samples";
  return profile;
}

}  // namespace cyclecast::profile
