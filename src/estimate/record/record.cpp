#include "estimate/record/record.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <cstring>

#include "estimate/record/log_folder.h"
#include "program/recording/executed_code.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process/process.h"
#include "support/process/temporary_folder.h"

namespace cyclecast::recording {
namespace {

namespace fs = std::filesystem;

/// Valgrind sets memory aside for each, in every process.
constexpr int most_threads = 2048;
/// A busy process that outlives the program gets this long, and ten times what the program took.
constexpr std::chrono::seconds least_wait_for_children{60};

bool is_runnable(const std::string& name) {
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  return path && llvm::sys::fs::can_execute(*path);
}

std::vector<std::string> recorder_arguments(const fs::path& folder) {
  const fs::path recorder = program_folder().parent_path() / "libexec/cyclecast/cyclecast-recorder";
  if (!is_runnable(recorder))
    fail(
        "{}: the recorder is not here; on x86-64 Linux, install the package valgrind and build "
        "cyclecast again",
        recorder.string());
  return {recorder, "--tool=cyclecast", "--command-line-only=yes", "--quiet", "--vgdb=no",
          "--log-file=/dev/null", "--trace-children=yes",
          // Otherwise a thread that gives up its turn mostly gets it back at once.
          "--fair-sched=try", fmt::format("--max-threads={}", most_threads + 1),
          "--log-folder=" + fs::absolute(folder).string(), "--"};
}

/// Returns why valgrind has ended a process through a fault or limit of its own, or "". Its remarks
/// on the program start with the process's number instead.
std::string valgrind_failure(const fs::path& folder) {
  const fs::path path = folder / log::messages_file;
  const std::string messages = fs::exists(path) ? read_file(path) : "";
  if (messages.find("--max-threads") != std::string::npos)
    return fmt::format("it has more than {} threads at once", most_threads);
  if (messages.find("memory management: out of memory") != std::string::npos)
    return "valgrind ran out of memory";
  for (const llvm::StringRef line : llvm::split(messages, '\n'))
    if (line.starts_with("valgrind: ") || line.starts_with("vex: "))
      return "valgrind failed with \"" + line.split(' ').second.trim().str() + '"';
  return "";
}

void check_run(const std::string& program, int status, const Counts& counts,
               const Processes& processes, const std::string& failure) {
  if (!failure.empty() && status != 0) fail("{} cannot be recorded: {}", program, failure);
  // A trap such as `ud2` is meant to raise the signal.
  if (const std::optional<Piece>& piece = counts.unrunnable; piece && !piece->code.empty())
    if (const auto decoded = flow::decode(piece->code);
        !decoded || decoded->control != flow::Control::stop)
      fail(
          "{}: valgrind cannot run {}; it knows nothing newer than AVX2, so build with at most "
          "-march=x86-64-v3",
          program, describe_instruction(*piece));
  if (counts.tallies.empty()) fail("{} could not be started as an x86-64 program", program);
  // A program may also choose such a status itself, as git does.
  constexpr int killed = 128;
  if (status > killed && !processes.exit_statuses.contains(status))
    fail("{} was ended by signal {} ({}), so nothing was recorded", program, status - killed,
         strsignal(status - killed));
}

/// How long a thread spins depends on valgrind's scheduler, and says nothing of the real run.
bool spins_too_much(const Recording& recording, const Counts& counts) {
  constexpr double instructions_per_spin = 100;  // About the cost of one `pause`.
  constexpr double largest_share = 0.05;
  double spins = 0, instructions = 0;
  for (const Counts::EventCount& counted : counts.events)
    if (counted.event == Event::spins) spins += counted.count;
  for (const flow::Function& function : recording.code.functions)
    for (const flow::Block& block : function.blocks)
      instructions += block.count * block.instructions.size();
  return spins * instructions_per_spin > largest_share * instructions;
}

std::vector<std::string> gaps_in(const Recording& recording, const Counts& counts,
                                 const Processes& processes, const std::string& failure) {
  std::vector<std::string> gaps;
  if (!failure.empty()) gaps.push_back("a child process was cut short, since " + failure);
  if (processes.running > 0)
    gaps.emplace_back("a child process was still running when the recording ended");
  if (processes.unlogged > 0)
    gaps.emplace_back(
        "a program that it started was not counted, since it was killed at once, is not x86-64 "
        "code, or ran as another user");
  if (processes.is_cut_short)
    gaps.emplace_back(
        "the counts of a process could not be written to the temporary folder, which is full or "
        "was out of its reach");
  if (processes.is_concurrent && spins_too_much(recording, counts))
    gaps.emplace_back(
        "its threads spend much of the run spinning, for a time that depends on the recorder (for "
        "OpenMP, set OMP_WAIT_POLICY=passive)");
  for (const std::string& region : counts.stray_ends)
    gaps.push_back(fmt::format("a thread ended the region \"{}\" without having begun it", region));
  if (recording.unread_instructions > 0)
    gaps.push_back(fmt::format("{} executed instructions could not be decoded",
                               recording.unread_instructions));
  return gaps;
}

}  // namespace

Recording record_run(const std::vector<std::string>& arguments) {
  const TemporaryFolder folder;
  Command command{.arguments = recorder_arguments(folder.path()), .shares_streams = true};
  const std::string& program = arguments.front();
  if (!is_runnable(program)) fail("{}: there is no such program to run", program);
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());

  const ProcessResult result = run_process(command);
  const Processes processes = await_processes(
      folder.path(), least_wait_for_children + std::chrono::seconds(int(10 * result.cpu_seconds)));
  Counts counts;
  for (const fs::path& path : processes.logs) counts.add_log(read_file(path), path);
  const std::string failure = valgrind_failure(folder.path());
  check_run(program, result.status, counts, processes, failure);

  Recording recording = executed_code(counts);
  recording.command = arguments;
  recording.exit_status = result.status;
  recording.gaps = gaps_in(recording, counts, processes, failure);
  return recording;
}

}  // namespace cyclecast::recording
