#include "fuzz/replay.h"

namespace cyclecast::testing {
namespace {

TEST(Fuzz, BranchFiles) {
  const std::string samples = "tests/branch/training/formats/";
  for (const std::string& command :
       {"zstd -dc " + samples + "v1.table", "zstd -dc " + samples + "v2.table",
        "cat " + samples + "v2-boosted.model"})
    check_damaged_copies(fuzz::branch_files, shell(command).out, 200);
}

}  // namespace
}  // namespace cyclecast::testing
