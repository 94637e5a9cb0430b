// The README, the help texts and the shell's completion say what is so.
#include <fmt/core.h>

#include <regex>
#include <sstream>

#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

/// The text of the README's code blocks in that language.
std::vector<std::string> readme_blocks(const std::string& language) {
  const std::string readme = read_file(SOURCE_DIR "/README.md"), opening = "```" + language + '\n';
  std::vector<std::string> blocks;
  for (std::size_t at = readme.find(opening); at != std::string::npos;
       at = readme.find(opening, at)) {
    at += opening.size();
    blocks.push_back(readme.substr(at, readme.find("```", at) - at));
  }
  return blocks;
}

/// The subcommands that a help text lists.
std::vector<std::string> subcommands_in(const std::string& help) {
  const std::string list = help.substr(std::min(help.find("Subcommands:"), help.size()));
  const std::regex entry(R"(\n  ([a-z]+) )");
  return {std::sregex_token_iterator(list.begin(), list.end(), entry, 1), {}};
}

TEST(Readme, ShowsWhatItsCommandsPrint) {
  const std::vector<std::string> blocks = readme_blocks("console");
  ASSERT_FALSE(blocks.empty());
  for (const std::string& block : blocks) {
    std::istringstream lines(block);
    std::string printed;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("$ ")) continue;
      // The script would only build, which is done.
      const Outcome outcome =
          shell(std::regex_replace(line.substr(2), std::regex("scripts/run"), "cyclecast"));
      EXPECT_EQ(outcome.status, 0) << line << outcome.err;
      printed += line + '\n' + outcome.out;
    }
    EXPECT_EQ(printed, block);
  }
}

#ifdef __x86_64__
TEST(Readme, ItsExamplesRun) {
  if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "an example times a multiply-add";
  const std::vector<std::string> blocks = readme_blocks("sh");
  ASSERT_FALSE(blocks.empty());
  const Scratch scratch;
  for (const std::string& block : blocks) {
    // Calibrating takes minutes, and has a test of its own.
    const std::string script =
        std::regex_replace(block, std::regex("cyclecast calibrate"), "$& --help");
    const Outcome outcome =
        shell(fmt::format("set -e; cp -r examples '{0}'; cd '{0}'\n{1}", scratch.path(), script));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}
#endif

TEST(Help, EveryCommandHasAnExampleAndIsInTheManual) {
  const std::string manual = read_file(SOURCE_DIR "/docs/commands.md");
  std::vector<std::string> commands = {"cyclecast"};
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const std::string command = commands[i], help = shell(command + " --help").out;
    EXPECT_THAT(help, ::testing::ContainsRegex("Examples?:.*" + command)) << command;
    EXPECT_THAT(manual, HasSubstr(command));
    for (const std::string& name : subcommands_in(help))
      commands.push_back(fmt::format("{} {}", command, name));
  }
  EXPECT_GT(commands.size(), 20);
}

TEST(Completion, KnowsCommandsOptionsAndValues) {
  const auto completed = [](const std::string& words) {
    return shell(fmt::format(R"(bash -c 'source packaging/completion.bash; COMP_WORDS=(cyclecast {})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _cyclecast cyclecast; echo "${{COMPREPLY[@]}}"')",
                             words))
        .out;
  };
  EXPECT_EQ(completed("pre"), "predict\n");
  EXPECT_EQ(completed("branches ev"), "evaluate\n");
  EXPECT_EQ(completed("predict a.s --exp"), "--explain\n");
  EXPECT_EQ(completed("predict --mcpu hasw"), "haswell\n");
  EXPECT_EQ(completed("branches train --kind f"), "forest\n");
}

}  // namespace
}  // namespace cyclecast::testing
