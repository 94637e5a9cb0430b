// Every subcommand checks its output first, and replaces only a file of its own kind.
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

/// No input exists, so a command that had started its work would complain of something else.
std::vector<std::string> commands_with_output() {
  std::vector<std::string> commands = {
      "predict none.s --html {}", "estimate none.c --html {}", "diff a.c b.c --html {}",
      "record -o {} -- ./none",   "calibrate -o {}",           "blocks generate --mcpu none -o {}"};
  if (std::filesystem::exists(BINARY_DIR "/bin/cyclecast-train"))
    commands.insert(commands.end(),
                    {"blocks train none.csv -o {}", "branches train none -o {}",
                     "branches learn --build false --run false -o {}",
                     "branches features none --table {}", "branches evaluate none --html {}"});
  return commands;
}

void expect_refusal(const Scratch& scratch, const std::string& output, const std::string& cause) {
  for (const std::string& command : commands_with_output()) {
    const Outcome outcome = shell(fmt::format("cd {}; cyclecast {}", scratch.path(),
                                              fmt::format(fmt::runtime(command), output)));
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("{}: {}", output, cause))) << command;
  }
}

TEST(Outputs, AFileOfAnotherKindIsNeverReplaced) {
  const Scratch scratch;
  for (const auto& [name, contents] : {std::pair("Makefile", "all:\n"),
                                       {"in.json", R"({"format": "theirs"})"},
                                       {"index.html", "<!DOCTYPE html>\n<html lang=en>\n"}}) {
    scratch.write(name, contents);
    expect_refusal(scratch, name, "this would replace a file that is not");
    EXPECT_EQ(read_file(scratch.path(name)), contents);
  }
}

TEST(Outputs, AnUnusableOneIsFoundBeforeTheWork) {
  const Scratch scratch;
  scratch.write("folder/file", "");
  expect_refusal(scratch, "folder", "cannot write: Is a directory");
  expect_refusal(scratch, "folder/file/below", "cannot write: Not a directory");
  expect_refusal(scratch, std::string(300, 'x'), "cannot write: File name too long");
  EXPECT_EQ(shell("cd " + scratch.path() + "; find . -mindepth 1").out,
            "./folder\n./folder/file\n");
}

TEST(Outputs, AnEmptyFileOrAnEarlierOutputIsReplaced) {
  const Scratch scratch;
  const Outcome outcome = shell("cd " + scratch.path() + R"(; set -e; touch page set
      for n in 1 2; do
        cyclecast predict --hex 90 --mcpu skylake --html page
        cyclecast blocks generate --mcpu skylake -n $n -o set
      done)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read_file(scratch.path("set")), HasSubstr("\"count\":2"));
}

#if defined(__x86_64__)
TEST(Outputs, AFileBesideTheOutputIsNotReplacedEither) {
  const Scratch scratch;
  const std::string notes = scratch.write("model.timings", "my notes");
  EXPECT_THAT(shell("cyclecast calibrate -o " + scratch.path("model")).err,
              HasSubstr("model.timings: this would replace"));
  EXPECT_EQ(read_file(notes), "my notes");
}
#endif

}  // namespace
}  // namespace cyclecast::testing
