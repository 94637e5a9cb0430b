// Short ways to read an input in a test.
#pragma once

#include <string>
#include <vector>

#include "program/flow/regions.h"
#include "program/input/read.h"
#include "testing.h"

namespace cyclecast::testing {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;

/// The regions of a file named "in" with these contents.
inline std::vector<flow::Region> regions_of(std::string_view contents,
                                            const flow::Selection& selection = {},
                                            const std::string& format = "auto") {
  flow::CodeFile file = input::read({.path = "in", .format = format}, contents);
  return flow::RegionFinder(file, selection).next();
}

/// The regions' bytes, with a space between regions; or the message if there are none.
inline std::string hex_of(std::string_view contents, const flow::Selection& selection = {}) {
  std::string all;
  const std::string failure = failure_of([&] {
    for (const flow::Region& region : regions_of(contents, selection))
      all += (all.empty() ? "" : " ") + to_hex(region.bytes);
  });
  return all.empty() ? failure : all;
}

inline std::vector<std::string> names_of(std::string_view contents,
                                         const flow::Selection& selection = {}) {
  std::vector<std::string> names;
  for (const flow::Region& region : regions_of(contents, selection)) names.push_back(region.name);
  return names;
}

struct Case {
  std::string_view input;
  std::string_view expected;
};

inline void expect_bytes(std::initializer_list<Case> cases) {
  for (const auto& [input, hex] : cases) EXPECT_EQ(hex_of(input), hex) << input;
}

inline void expect_errors(std::initializer_list<Case> cases) {
  for (const auto& [input, message] : cases)
    EXPECT_THAT(hex_of(input), HasSubstr(std::string(message))) << input;
}

}  // namespace cyclecast::testing
