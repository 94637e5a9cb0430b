// `cyclecast record`: run, count, gather the code, write.
#include "estimate/record/record.h"
#include "cyclecast/output_check.h"
#include "cyclecast/subcommands.h"
#include "support/error.h"
#include "support/files.h"

namespace cyclecast::tools {
namespace {

FileKind recording_kind() { return kind_with_format("a recording", "cyclecast-recording"); }

void record(const std::vector<std::string>& command, const std::string& output) {
  if (command.empty()) throw UsageFailure("record needs a program to run, after --");
  const recording::Recording recording = recording::record_run(command);
  check_output(output, recording_kind());  // The program may have made that file meanwhile.
  write_file_atomically(output, recording::recording_text(recording));
  for (const std::string& gap : recording.gaps) warn("a gate cannot judge this run: {}", gap);
  if (recording.exit_status != 0)
    fail("{} exited with status {}; its recording is in {}", command.front(), recording.exit_status,
         output);
}

}  // namespace

void add_record(CLI::App& app, const std::vector<std::string>& after_dashes) {
  const auto output = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("record", "Count what a run executes, for estimate and diff");
  command.add_option("-o,--output", *output, "Where to write the recording")
      ->required()
      ->check(output_of_kind(recording_kind()))
      ->type_name("FILE");
  command.allow_extras();
  command.footer(
      "The program and its arguments follow --. Example:\n"
      "  cyclecast record --output gzip.json -- gzip -c README.md >/dev/null");
  command.callback([&command, after_dashes, output] {
    if (const std::vector<std::string> extras = command.remaining(); !extras.empty())
      throw UsageFailure(
          fmt::format("'{}' was not expected; the program to run goes after --", extras.front()));
    record(after_dashes, *output);
  });
}

}  // namespace cyclecast::tools
