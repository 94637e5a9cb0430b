#include "program/flow/regions.h"

#include <algorithm>

#include "program/flow/function_regions.h"
#include "support/error.h"

namespace cyclecast::flow {

RegionFinder::RegionFinder(CodeFile& file, const Selection& selection)
    : name_(file.name), selection_(selection) {
  Selected selected = select(file, selection);
  is_whole_binary_ =
      file.is_linked && selection.symbol.empty() && !selection.address && selected.regions.empty();
  std::ranges::move(selected.regions, std::back_inserter(found_));
  functions_ = std::move(selected.functions);
  std::size_t bytes = 0;
  for (const Extent& function : functions_) bytes += function.bytes().size();
  progress_.emplace(name_, bytes);
  const bool is_profiled = !file.profile_unit.empty();
  find_more_than(is_profiled ? SIZE_MAX : 0);
  std::ranges::stable_sort(found_, std::greater(), &Region::share);
  if (!done()) return;
  if (!problems_.empty()) throw Failure(problems_.front());
  if (is_profiled)
    fail("{}: none of the profile's {} is in a loop{}", name_, file.profile_unit,
         selection.symbol.empty() && !selection.address ? "" : " of the chosen code");
  fail("{}: {}", name_, selection.loops_only ? "no loops; leave out --loops" : "no instructions");
}

RegionFinder::RegionFinder(std::vector<Region> regions)
    : found_(std::move_iterator(regions.begin()), std::move_iterator(regions.end())) {}

std::vector<Region> RegionFinder::next(std::size_t count) {
  // One more is found than is asked for, so that done() knows whether these are the last.
  find_more_than(count);
  std::vector<Region> regions;
  for (; !done() && regions.size() < count; found_.pop_front())
    regions.push_back(std::move(found_.front()));
  if (done()) {
    progress_.reset();
    warn_of_problems();
  }
  return regions;
}

void RegionFinder::find_more_than(std::size_t count) {
  while (found_.size() <= count && searched_ < functions_.size()) {
    const Extent& function = functions_[searched_++];
    const Disassembly code = disassemble(function);
    if (const std::string* damage = damage_in(function)) {
      problems_.push_back(*damage);
    } else if (const auto offset = code.undecodable) {
      const ByteView rest = function.section->bytes.first(function.end).subspan(*offset);
      problems_.push_back(function.section->origin->message(*offset, why_undecodable(rest)));
    } else {
      std::ranges::move(regions_of(function, code, selection_), std::back_inserter(found_));
    }
    progress_->advance(function.bytes().size());
  }
}

void RegionFinder::warn_of_problems() const {
  constexpr std::size_t most_warnings = 10;
  for (std::size_t index = 0; index < std::min(problems_.size(), most_warnings); ++index)
    warn("{}; that function is left out", problems_[index]);
  if (problems_.size() > most_warnings)
    warn("{}: {} more functions are left out likewise", name_, problems_.size() - most_warnings);
}

}  // namespace cyclecast::flow
