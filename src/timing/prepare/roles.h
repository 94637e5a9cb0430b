// Finds out what a block uses each of its inputs for, so that each can get a value that suits it.
#pragma once

#include <array>
#include <vector>

#include "timing/prepare/plan.h"

namespace cyclecast::timing {

/// A value may have several of these uses, or none.
struct Role {
  bool pointer = false;        ///< An address is this plus something.
  bool offset = false;         ///< An index, a stride or a length.
  bool count = false;          ///< A shift count or a divisor, which needs low bits set.
  bool high_dividend = false;  ///< The upper half of a dividend.
};

struct Roles {
  std::array<Role, gpr_count> of_gpr;  ///< These describe the registers' starting values.
  std::vector<Role> of_load;           ///< These describe the value that each step loads.
};

Roles find_roles(const Plan& plan);

}  // namespace cyclecast::timing
