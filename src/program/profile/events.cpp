#include "program/profile/events.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "program/input/text/text.h"
#include "support/error.h"

namespace cyclecast::profile {
namespace {

/// A name may have a unit before it and modifiers after it, as in cpu_core/cycles:u/P.
bool is_among(llvm::StringRef event, std::string_view names) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(event, parts, "/:,.");
  return std::ranges::any_of(parts,
                             [&](llvm::StringRef part) { return input::has_word(names, part); });
}

bool measures_time(llvm::StringRef event) {
  return event.empty() ||
         is_among(event,
                  "cycles cpu-cycles ref-cycles bus-cycles cpu-clock task-clock cpu_clk_unhalted "
                  "ls_not_halted_cyc ibs_op");
}

}  // namespace

bool are_all_among(const std::vector<std::string>& events, std::string_view names) {
  return !events.empty() && std::ranges::all_of(events, [&](const std::string& event) {
    return is_among(event, names);
  });
}

Profile& EventProfiles::for_sample(std::string_view event) {
  auto found = by_event_.find(event);
  if (found == by_event_.end()) {
    Profile& profile = measures_time(event) ? time_ : others_[std::string(event)];
    if (!event.empty()) profile.events.push_back(input::excerpt(event));
    found = by_event_.emplace(event, &profile).first;
  }
  return *found->second;
}

Profile EventProfiles::best(const std::string& name) && {
  Profile profile = std::move(time_);
  if (profile.samples == 0 && !others_.empty()) {
    auto& [event, other_profile] = *std::ranges::max_element(
        others_, {}, [](const auto& other) { return other.second.samples; });
    warn("{}: no event in it measures time, so the shares are those of {}", name,
         input::excerpt(event));
    profile = std::move(other_profile);
  }
  profile.name = name;
  profile.unit = "samples";
  return profile;
}

}  // namespace cyclecast::profile
