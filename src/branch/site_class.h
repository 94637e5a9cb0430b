#pragma once

#include <cstdint>

namespace cyclecast::branch {

/// Tables store these numbers: add at the end.
enum class SiteClass : std::uint8_t {
  branch,     ///< A conditional branch other than the next.
  loop_exit,  ///< The only branch that leaves its loop.
  multiway,   ///< A switch.
  select,
};
constexpr int site_class_count = 4;

constexpr bool is_conditional_branch(SiteClass site_class) {
  return site_class <= SiteClass::loop_exit;
}

}  // namespace cyclecast::branch
