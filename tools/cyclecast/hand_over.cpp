// As git does, the command leaves heavy subcommands to a program installed beside it.
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cyclecast/groups.h"
#include "cyclecast/subcommands.h"
#include "support/error.h"
#include "support/process/process.h"

namespace cyclecast::tools {
namespace {

/// The other program takes over as soon as the subcommand is named, so it parses every option.
void hand_over(CLI::App& subcommand, char** argv) {
  subcommand.preparse_callback([argv](std::size_t) {
    const std::string program = program_folder() / "cyclecast-train";
    execv(program.c_str(), argv);
    fail(
        "this subcommand needs {}: {}; install cyclecast's Debian package, or use scripts/run in a "
        "checkout",
        program, std::strerror(errno));
  });
}

}  // namespace

void add_hand_overs(CLI::App& app, CLI::App& blocks, char** argv) {
  hand_over(*blocks.add_subcommand("train", "Fit a model of block cost to measurements"), argv);
  hand_over(*blocks.add_subcommand("evaluate", "Compare predicted with measured cycles"), argv);
  hand_over(add_branches_group(app), argv);
  hand_over(add_corpus_group(app), argv);
}

}  // namespace cyclecast::tools
