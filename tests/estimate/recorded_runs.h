// Builds and records small programs, and gates on two recordings.
#pragma once

#include "estimate/estimating.h"
#include "support/files.h"

namespace cyclecast::testing {

class RecordedRuns : public ::testing::Test {
 protected:
  struct Gate {
    Json output;
    std::string err;

    std::string outcome() const { return output["outcome"]; }
    double change() const { return output["total"]["change"]; }
  };

  /// Returns the recording's path. The flags follow the source, so they may name libraries.
  std::string record(const std::string& source, const std::string& flags = "",
                     const std::string& arguments = "") {
    const std::string run = scratch.path(fmt::format("run-{}.json", ++runs_));
    const Outcome outcome = shell(
        fmt::format("gcc -O1 -g -Iinclude {0} {1} -o {2} && cyclecast record -o {3} -- {2} {4}",
                    source, flags, scratch.path("program"), run, arguments));
    EXPECT_TRUE(std::filesystem::exists(run)) << outcome.err;
    return run;
  }

  /// Returns the path of a copy of a program of tests/cases/runs, with one text replaced.
  std::string edited_case(const std::string& name, std::string_view old,
                          std::string_view replacement) const {
    std::string text = read_file(case_path("runs/" + name));
    return scratch.write(name, text.replace(text.find(old), old.size(), replacement));
  }

  /// It also checks that the exit status is 0 exactly if the change passes.
  static Gate gate(const std::string& before, const std::string& after,
                   const std::string& options = "") {
    const Outcome outcome =
        shell(fmt::format("cyclecast diff --json --mcpu cascadelake --fail-above 10 {} {} {}",
                          before, after, options));
    Gate verdict{Json::parse(outcome.out), outcome.err};
    EXPECT_EQ(outcome.status, verdict.outcome() == "passes" ? 0 : 1) << outcome.err;
    return verdict;
  }

  Scratch scratch;

 private:
  int runs_ = 0;
};

}  // namespace cyclecast::testing
