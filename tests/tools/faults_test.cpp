// The command loses no file, refuses what is too much, and keeps users' text from the terminal.
#include "support/files.h"
#include "testing.h"

namespace cyclecast::testing {
namespace {

class Faults : public ::testing::Test {
 protected:
  /// Runs the script in a scratch folder that holds `in.s`.
  Outcome run(const std::string& script) const {
    scratch.write("in.s", code);
    return shell(fmt::format("cd {}; predict='cyclecast predict --mcpu skylake'\n{}",
                             scratch.path(), script));
  }

  void expect_refusal(const std::string& arguments, const std::string& cause) const {
    const Outcome outcome = run("ulimit -v 1000000; $predict " + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex(cause)) << arguments;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err.substr(0, 1000);
  }

  static constexpr const char* code = "imul %rax, %rax\n";
  Scratch scratch;
};

TEST_F(Faults, AnOutputNeverReplacesAnInputOrSource) {
  const std::string other = scratch.write("other.c", "int x;\n");
  for (const char* script :
       {"$predict in.s --html in.s", "ln -s in.s a; $predict in.s --html a",
        "ln in.s b; $predict - --html b <in.s", "$predict --html other.c in.s"}) {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 1) << script;
    EXPECT_THAT(outcome.err, HasSubstr("would replace"));
    EXPECT_EQ(read_file(scratch.path("in.s")), code);
    EXPECT_EQ(read_file(other), "int x;\n");
  }
}

TEST_F(Faults, AnOutputIsWrittenThroughALinkOrAPipeAndKeepsItsMode) {
  EXPECT_EQ(run(R"(touch page; chmod 640 page; ln -s page link; mkfifo pipe
                   $predict in.s --html link >log; cat pipe >copy & $predict in.s --html pipe >log
                   wait; cmp page copy; stat -c %F link pipe; stat -c %a page; grep -c '<h1>' page)")
                .out,
            "symbolic link\nfifo\n640\n1\n");
}

TEST_F(Faults, TheAssemblerRefusesWhatWouldCrashOrSwell) {
  const std::string cases = case_path("faults/");
  for (const auto& [file, cause] : {std::pair{"div-min.s", "1.*overflow"},
                                    {"div-zero.s", "2.*zero"},
                                    {"double-complement.s", "2: the assembler gave up"},
                                    {"fill-8.s", "2.*limit"},
                                    {"macro-argument.s", "limit"},
                                    {"macro-space.s", "limit"},
                                    {"macro-tree.s", "limit"},
                                    {"macro-include.s", "not supported"}})
    expect_refusal(cases + file, std::string(file) + ".*" + cause);
  std::string terms;
  for (int term = 0; term < 50'000; ++term) terms += "a+";
  for (const std::string& value :
       {std::string(50'000, '(') + "1" + std::string(50'000, ')'), terms + "1"})
    expect_refusal(scratch.write("deep.s", "nop\nadd $" + value + ", %rax\n"), "deep.s.*2");
}

TEST_F(Faults, AnEndlessModelIsRefused) {
  run("mkfifo endless; (yes >endless &) >log 2>&1");
  expect_refusal("in.s --model endless", "endless: too large");
}

TEST_F(Faults, AClosedStandardErrorOrFewThreadsSpoilNoRun) {
  EXPECT_EQ(run("echo 90 | $predict --batch - 2>&-").status, 0);
  const Outcome outcome =
      run("ulimit -v 1000000; yes 90 | head -200000 | $predict --batch - --jobs 256 >rows && wc -l "
          "<rows");
  EXPECT_EQ(outcome.out, "200001\n") << outcome.err;
}

TEST_F(Faults, EscapesAndBadUtf8ReachNeitherTheTerminalNorThePage) {
  scratch.write("named.s", "name: decl %ecx\njne name\n");
  const Outcome outcome = run(fmt::format(R"sh(
      llvm-mc-22 -triple x86_64-linux -filetype=obj named.s -o named.o
      llvm-objcopy-22 --redefine-sym "name=$(printf 'a\033[31m\377b')" named.o
      $predict named.o --explain --html page; cat page; $predict --batch {})sh",
                                          case_path("faults/escape-cell.csv")));
  EXPECT_THAT(outcome.out, HasSubstr("a\\u001b[31m"));
  EXPECT_EQ((outcome.out + outcome.err).find_first_of("\033\007\377"), std::string::npos);
}

TEST_F(Faults, DamagedLineTablesOnlyLoseTheLines) {
  scratch.write("sum.c", "int sum(int* a, int n) { int s = 0; while (n--) s += a[n]; return s; }");
  const Outcome outcome = run(R"(set -e
      clang-22 --target=x86_64-linux-gnu -O1 -g -c sum.c
      llvm-objcopy-22 --dump-section .debug_line=lines sum.o
      for at in $(seq 0 2 60); do
        cp lines damaged; printf '\377\000' | dd of=damaged bs=1 seek=$at conv=notrunc 2>log
        llvm-objcopy-22 --update-section .debug_line=damaged sum.o damaged.o
        $predict damaged.o
      done | grep -c 'cycles per iteration')");
  EXPECT_EQ(outcome.out, "31\n") << outcome.err;
}

}  // namespace
}  // namespace cyclecast::testing
