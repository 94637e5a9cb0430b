// Sets `cyclecast diff` and `estimate` against the clock, on small programs and edits of them.
#include "cyclecast/front_end.h"
#include "gate/clock.h"
#include "gate/scores.h"

namespace cyclecast::bench {
namespace {

struct Request {
  std::filesystem::path cache;
  std::string step;
  std::vector<std::string> names;
  std::string model;
};

void run(const Request& request) {
  const std::vector<Program> programs = all_programs();
  std::vector<Trial> trials;
  for (const Program& program : programs) {
    const auto names = [&](const std::string& name) {
      return name == program.name || name == program.group;
    };
    if (request.names.empty() || std::ranges::any_of(request.names, names))
      trials.emplace_back(program, absolute(request.cache));
  }
  for (const Trial& trial : trials) {
    if (request.step == "build") build_versions(trial);
    if (request.step == "time") time_versions(trial);
    if (request.step == "record") record_versions(trial);
    if (request.step == "cachegrind") simulate_versions(trial);
  }
  if (request.step == "judge") print_verdicts(trials, request.model);
  if (request.step == "totals") print_totals(trials, request.model);
  if (request.step == "sample") print_rankings(trials, request.model);
}

}  // namespace
}  // namespace cyclecast::bench

int main(int argc, char** argv) {
  cyclecast::bench::Request request;
  CLI::App app("Sets `cyclecast diff` and `estimate` against the clock.");
  app.add_option("CACHE", request.cache, "The folder of `cyclecast corpus build`")->required();
  app.add_option("STEP", request.step, "Take them in this order")
      ->required()
      ->check(
          CLI::IsMember({"build", "time", "record", "cachegrind", "judge", "totals", "sample"}));
  app.add_option("PROGRAM", request.names, "Only these programs, or those of a group");
  app.add_option("--model", request.model, "A model file to use instead of the host's");
  app.callback([&] { cyclecast::bench::run(request); });
  return cyclecast::tools::run_front_end(app, argc, argv);
}
