// The fuzzer's checks, on what it has found and on a fixed run of damaged samples.
#include <filesystem>
#include <random>

#include "input/fuzz_target.h"
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

/// Aborts if a reader breaks a promise.
void check(const std::string& contents) {
  LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size());
}

void check_damaged_copies(const std::string& contents, int copies) {
  std::mt19937 random(1);
  for (int copy = 0; copy < copies; ++copy) {
    std::string damaged = contents;
    for (int change = 0; change <= copy % 4; ++change)
      damaged[random() % damaged.size()] =
          copy % 2 == 0 ? contents[random() % contents.size()] : static_cast<char>(random());
    check(damaged);
  }
}

TEST(Fuzz, FindingsStayFixed) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(case_path("fuzz"))) {
    check(read_file(entry.path()));
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Fuzz, DamagedSamplesAreReadOrRefused) {
  for (const auto& entry : std::filesystem::directory_iterator(case_path("")))
    if (entry.path().filename().string().starts_with("mix"))
      check_damaged_copies(read_file(entry.path()), 40);
  const Outcome object =
      shell("clang++-22 --target=x86_64-linux-gnu -O1 -g -c tests/input/sources/kernels.cc -o -");
  ASSERT_EQ(object.status, 0);
  check_damaged_copies(object.out, 1000);
}

}  // namespace
}  // namespace cyclecast::testing
