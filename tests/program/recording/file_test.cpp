// The samples of each version of a recording's file, and damaged copies of them.
#include <regex>

#include "program/recording/recording_fixture.h"

namespace cyclecast::testing {
namespace {

std::string sample_recording(int version) {
  return read_file(fmt::format(SOURCE_DIR "/tests/program/recording/version-{}.json", version));
}

TEST(RecordingFile, Version1OpensWholeAndSaysWhatItLacks) {
  const std::string text = sample_recording(1);
  const recording::Recording run = recording::read_recording(text, "sample");
  EXPECT_EQ(function_called(run, "step").blocks.at(0).count, 1000);
  EXPECT_FALSE(run.has_events());
  EXPECT_THAT(run.code.notes, ::testing::ElementsAre(HasSubstr("has no cache misses")));
  const std::size_t functions = text.find("\"functions\"");
  EXPECT_THAT(recording::recording_text(run),
              HasSubstr(text.substr(functions, text.rfind(']') - functions)));
}

TEST(RecordingFile, Version2OpensWhole) {
  const std::string text = sample_recording(2);
  const recording::Recording run = recording::read_recording(text, "sample");
  EXPECT_EQ(run.exit_status, 3);
  EXPECT_EQ(run.gaps.size(), 1);
  EXPECT_EQ(run.hidden_code.at(0).symbol, "wide");
  EXPECT_EQ(run.contexts.at(1).region, "steps");
  EXPECT_EQ(run.contexts.at(2).calls, 1000);
  EXPECT_TRUE(run.code.notes.empty());
  const std::regex writer("\"written_by\".*");
  EXPECT_EQ(std::regex_replace(recording::recording_text(run), writer, ""),
            std::regex_replace(text, writer, ""));
}

TEST(RecordingFile, ADamagedOrEmptyOneIsRefusedInPlainWords) {
  const std::string text = sample_recording(2);
  const auto refusal = [](const std::string& damaged) {
    return failure_of([&] { recording::read_recording(damaged, "sample"); });
  };
  EXPECT_THAT(refusal(text.substr(0, text.size() / 2)), HasSubstr("cut off"));
  EXPECT_THAT(refusal(R"({"format": "cyclecast-recording", "version": 2})"),
              HasSubstr("it has no `command`"));
  for (const auto& [pattern, replacement, cause] :
       {std::tuple("\"object\":0", "\"object\":9", "there is no object 9"),
        {"\"functions\": \\[", "\"functions\": [], \"other\": [", "it holds no code"},
        {"\\[null,", "[0,", "there is no earlier context 0"},
        {"\"steps\",", "7,", "a part of its `contexts` is missing or of the wrong type"},
        {"stall_l2", "other", "its `events` are not those of its version"}})
    EXPECT_THAT(refusal(std::regex_replace(text, std::regex(pattern), replacement)),
                HasSubstr(cause));
}

TEST_F(Record, AnEmptyFileIsNotTakenForARecording) {
  EXPECT_THAT(run(": >run.json; cyclecast estimate run.json").err,
              HasSubstr("run.json: not a recording or a compilation database: the file is empty"));
}

}  // namespace
}  // namespace cyclecast::testing
