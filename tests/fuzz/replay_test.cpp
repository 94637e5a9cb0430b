#include <map>

#include "fuzz/replay.h"

namespace cyclecast::testing {
namespace {

void check_files(fuzz::Reader& reader, std::initializer_list<const char*> paths, int copies) {
  for (const char* path : paths)
    check_damaged_copies(reader, read_file(fmt::format("{}/tests/{}", SOURCE_DIR, path)), copies);
}

// A finding is a file READER-name, so one that no reader here would replay fails the test.
TEST(Fuzz, EveryFindingIsRefusedOrRead) {
  const std::map<std::string, fuzz::Reader*> readers = {
      {"listings", fuzz::listings}, {"hex", fuzz::hex},   {"tables", fuzz::tables},
      {"objects", fuzz::objects},   {"runs", fuzz::runs}, {"block_models", fuzz::block_models}};
  std::size_t replayed = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(case_path("fuzz"))) {
    const std::string name = file.filename(), reader = name.substr(0, name.find('-'));
    ASSERT_TRUE(readers.contains(reader)) << name << " is for no reader of this test";
    fuzz::accepts(*readers.at(reader), read_file(file));
    ++replayed;
  }
  EXPECT_GT(replayed, 0);
}

TEST(Fuzz, Text) {
  for (const auto& entry : std::filesystem::directory_iterator(case_path("")))
    if (entry.path().filename().string().starts_with("mix"))
      check_damaged_copies(fuzz::listings, read_file(entry.path()), 40);
  for (const auto& row : case_index("listings"))
    check_damaged_copies(fuzz::listings, read_file(case_path("listings/" + row[0])), 40);
}

TEST(Fuzz, Tables) { check_files(fuzz::tables, {"calibration/linear/sequences-v1.csv"}, 100); }

TEST(Fuzz, Objects) {
  for (const char* target : {"linux-gnu", "windows-msvc", "apple-macos"}) {
    const Outcome object = shell(fmt::format(
        "clang++-22 --target=x86_64-{} -O1 -g -c tests/program/input/sources/kernels.cc -o -",
        target));
    ASSERT_EQ(object.status, 0) << object.err;
    check_damaged_copies(fuzz::objects, object.out, 400);
  }
  check_files(fuzz::objects, {"estimate/facts-1.o"}, 400);
}

TEST(Fuzz, Runs) { check_files(fuzz::runs, {"program/recording/version-1.json"}, 400); }

TEST(Fuzz, BlockModels) {
  check_files(fuzz::block_models,
              {"cost/version-1.model", "cost/version-2.model", "cost/linear/pairs-v1.json",
               "cost/linear/svr-v1.json"},
              40);
}

}  // namespace
}  // namespace cyclecast::testing
