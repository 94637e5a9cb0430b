// The second stage of predict and measure: a program goes in, and the regions to cost come out.
#pragma once

#include <deque>
#include <optional>

#include "program/flow/selection.h"
#include "support/progress.h"

namespace cyclecast::flow {

/// Gives the regions a part at a time, so that a large library needs little memory. There is at
/// least one, and each is a whole number of valid instructions. A function that cannot be decoded,
/// or whose listing is damaged, causes a Failure, or only a warning if it is one of many. With a
/// profile, the regions are loops, and the one with the largest share of the run is first.
class RegionFinder {
 public:
  /// The file must outlive the finder. Throws Failure.
  RegionFinder(CodeFile& file, const Selection& selection);
  /// Gives out regions that were found in another way.
  explicit RegionFinder(std::vector<Region> regions);

  /// Whether every region has been given out.
  bool done() const { return found_.empty(); }
  /// Returns the next `count` regions, or all that are left. Throws Failure.
  std::vector<Region> next(std::size_t count = SIZE_MAX);

  /// Whether these are all the regions of an executable or a library, with no choice made.
  bool is_whole_binary() const { return is_whole_binary_; }

 private:
  void find_more_than(std::size_t count);
  void warn_of_problems() const;

  std::string name_;
  Selection selection_;
  std::vector<Extent> functions_;
  std::size_t searched_ = 0;
  std::deque<Region> found_;
  std::vector<std::string> problems_;
  std::optional<Progress> progress_;
  bool is_whole_binary_ = false;
};

}  // namespace cyclecast::flow
