#include <sys/resource.h>

#include <csignal>
#include <latch>

#include "support/files.h"
#include "support/hex.h"
#include "support/parallel.h"
#include "support/postponed_signals.h"
#include "support/printable.h"
#include "support/stored_file.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

constexpr StoredFormat sample_format{"sample", 2};

TEST(Hex, ReadsEitherCaseAndRefusesTheRest) {
  EXPECT_EQ(to_hex(from_hex("00aBFf")), "00abff");
  Bytes bytes;
  EXPECT_FALSE(read_plain_hex("abc", bytes));
  EXPECT_FALSE(read_plain_hex("0g", bytes));
}

TEST(Files, AFailedWriteNamesTheFileAndKeepsWhatWasThere) {
  const Scratch scratch;
  const std::string kept = scratch.write("folder/kept", "old");
  EXPECT_THAT(failure_of([&] { write_file_atomically(scratch.path("folder"), "new"); }),
              HasSubstr("folder: cannot write"));
  EXPECT_EQ(read_file(kept), "old");
  EXPECT_THAT(failure_of([&] { read_file(scratch.path("folder")); }), HasSubstr("directory"));
}

TEST(FilesDeathTest, AFullDiskKeepsWhatWasThere) {
  const Scratch scratch;
  const std::string path = scratch.write("model", "old");
  // Past the limit a write fails, as on a full disk, and a signal comes too.
  const auto write_past_limit = [&](sighandler_t handler) {
    const rlimit limit{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, handler);
    std::fputs(failure_of([&] { write_file_atomically(path, std::string(5000, 'x')); }).c_str(),
               stderr);
    std::_Exit(1);
  };
  EXPECT_EXIT(write_past_limit(SIG_IGN), ::testing::ExitedWithCode(1), "model: cannot write");
  EXPECT_EXIT(write_past_limit(SIG_DFL), ::testing::ExitedWithCode(1), "model: cannot write");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  EXPECT_EQ(read_file(path), "old");
}

TEST(FilesDeathTest, AnInterruptWaitsUntilTheWriteIsDone) {
  const auto interrupted = [] {
    std::signal(SIGINT, SIG_DFL);
    const PostponedSignals while_writing;
    std::raise(SIGINT);
    std::fputs("written", stderr);
  };
  EXPECT_EXIT(interrupted(), ::testing::KilledBySignal(SIGINT), "written");
}

TEST(Printable, KeepsUtf8AndSpellsOutTheRest) {
  EXPECT_EQ(printable("\u00e9\u4e16\U0001f600\t\n"), "\u00e9\u4e16\U0001f600\t\n");
  EXPECT_EQ(printable({"\0\x1b\x7f\xc2\x9b", 5}), R"(\u0000\u001b\u007f\u009b)");
  EXPECT_EQ(printable("a\xffz\xe4"), "a\ufffdz\ufffd");
  // These are an overlong slash, a surrogate, and a number past the last code point.
  for (const std::string_view invalid : {"\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"})
    EXPECT_THAT(printable(invalid), ::testing::MatchesRegex("(\ufffd)+"));
}

TEST(Parallel, ASlowItemHoldsBackNoWorkAndKeepsItsPlace) {
  constexpr std::size_t count = 50;
  std::latch others(count - 1);
  std::vector<std::size_t> taken;
  const auto task = [&](std::size_t i) {
    i == 0 ? others.wait() : others.count_down();
    return 2 * i;
  };
  run_in_order(count, 2, task, [&](std::size_t, std::size_t result) { taken.push_back(result); });
  ASSERT_EQ(taken.size(), count);
  for (std::size_t i = 0; i < count; ++i) EXPECT_EQ(taken[i], 2 * i);
}

TEST(Parallel, TheEarliestFailureEndsTheWork) {
  std::size_t taken = 0;
  const auto task = [](std::size_t i) {
    if (i >= 300) fail("item {}", i);
    return i;
  };
  EXPECT_EQ(failure_of([&] { run_in_order(1'000'000'000, 4, task, [&](auto, auto) { ++taken; }); }),
            "item 300");
  EXPECT_EQ(taken, 300);
}

TEST(StoredFile, ReadsItsOwnAndOlderVersions) {
  const Json body = {{"rows", {{1, 2}, {3}}}};
  for (const int version : {1, 2})
    EXPECT_EQ(parse_stored(sample_format, stored_text({"sample", version}, body), "f")["rows"],
              body["rows"]);
}

TEST(StoredFile, RefusesNewerForeignAndDamagedFiles) {
  const auto refusal = [](const std::string& text) {
    return failure_of([&] {
      read_stored(sample_format, text, "f", [](const Json& file) { return file.at("rows"); });
    });
  };
  const Json empty = Json::object();
  EXPECT_THAT(refusal(stored_text({"sample", 3}, empty)), HasSubstr("version 3 is newer"));
  EXPECT_THAT(refusal(stored_text({"other", 1}, empty)), HasSubstr("not a sample file"));
  EXPECT_THAT(refusal(stored_text(sample_format, empty).substr(0, 20)), HasSubstr("cut off"));
  EXPECT_THAT(refusal(stored_text(sample_format, empty)), HasSubstr("f: damaged"));
}

}  // namespace
}  // namespace cyclecast::testing
