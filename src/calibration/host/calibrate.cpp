#include "calibration/host/calibrate.h"

#include <filesystem>
#include <set>

#include "calibration/host/probes/capacities.h"
#include "calibration/host/probes/form_ports.h"
#include "calibration/host/probes/hierarchy.h"
#include "calibration/host/probes/parameters.h"
#include "calibration/host/probes/reader.h"
#include "cost/model/cpu_list.h"
#include "cost/model/model_file.h"
#include "cost/model/registry.h"
#include "support/error.h"
#include "support/files.h"
#include "support/outputs.h"
#include "timing/random.h"
#include "x86/host.h"

namespace cyclecast::training {
namespace {

namespace fs = std::filesystem;
using cost::CpuModel;

/// Each stage must end by this share of the total time. Unused time goes to the next stage.
constexpr double harvested_by = 0.05;
constexpr double core_timed_by = 0.2;
constexpr double forms_timed_by = 0.42;
constexpr double forms_confirmed_by = 0.48;
constexpr double ports_timed_by = 0.62;
constexpr double blocks_timed_by = 0.8;
constexpr double fitted_by = 0.93;
/// A shorter calibration takes fewer blocks.
constexpr double full_minutes = 5;
/// The probes of the caches cannot be cut short, and so need a calibration of this length.
constexpr double minutes_for_caches = 1;
constexpr std::size_t least_timings = 500;
/// The kept timings that are in no set of blocks. Earlier releases used only the second name.
constexpr std::array<std::string_view, 2> probe_files = {"probes", "form-probes"};

static_assert(timing::protocol_version >= cost::first_trusted_protocol);

class Schedule {
 public:
  explicit Schedule(double minutes) : length_(60 * minutes) {}
  Deadline after(double share) const {
    return began_ + std::chrono::duration_cast<std::chrono::milliseconds>(share * length_);
  }

 private:
  Deadline began_ = std::chrono::steady_clock::now();
  std::chrono::duration<double> length_;
};

/// The CPU that is calibrated, and its timings.
struct Subject {
  std::string cpu;
  x86::Features features;
  std::vector<BlockSet> sets;
  Clock clock;
};

/// Fails now, and not after ten minutes.
void check_timings_output(const std::string& path) {
  check_output(path, kind_starting_with("a table of timings", "# cyclecast calibration timings"));
}

std::string kept_path(const std::string& folder, std::string_view name) {
  return fmt::format("{}/{}.csv", folder, name);
}

void check_enough(const Clock& clock) {
  const std::size_t clean = clock.timings().size();
  if (clean >= least_timings) return;
  if (clock.noisy() > clean)
    fail(
        "the machine is too busy to time: another thread shared the core, and only {} timings were "
        "clean. Any earlier model is left as it was; run again when it is quiet to resume",
        clean);
  fail("only {} blocks could be timed; run again to resume, or allow more --minutes", clean);
}

Subject kept_subject(const std::string& folder) {
  std::error_code error;
  std::set<fs::path> paths;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, error))
    if (file.path().extension() == ".csv") paths.insert(file.path());
  if (error) fail("{}: cannot read the folder: {}", folder, error.message());
  if (paths.empty()) fail("{}: it has no .csv file of timings", folder);
  std::string cpu;
  Timings timings;
  std::vector<BlockSet> sets;
  for (const fs::path& path : paths) {
    KeptTimings kept = read_timings(path);
    if (!cpu.empty() && kept.cpu != cpu)
      fail("{}: it was timed on {}, and {} on {}", path.string(), kept.cpu, paths.begin()->string(),
           cpu);
    cpu = kept.cpu;
    const std::string name = path.stem();
    if (std::ranges::count(probe_files, name) == 0) {
      BlockSet& set = sets.emplace_back(name);
      for (const auto& [block, cycles] : kept.timings) set.blocks.push_back(block);
      timing::Random(1).shuffle(set.blocks);
    }
    timings.merge(kept.timings);
  }
  const x86::Features features =
      cpu == x86::host().name ? x86::host().features : cost::find_cpu(cpu).features();
  return {cpu, features, std::move(sets), Clock(std::move(timings))};
}

void keep_timings(const Subject& subject, const std::string& folder) {
  const auto write = [&](std::string_view name, const Timings& timings) {
    write_file_atomically(kept_path(folder, name), timings_text(timings, subject.cpu));
  };
  Timings rest = subject.clock.timings();
  for (const BlockSet& set : subject.sets) {
    Timings of_set;
    for (const Bytes& block : set.blocks) of_set.insert(rest.extract(block));
    write(set.name, of_set);
  }
  write(probe_files[0], rest);
}

CpuModel starting_model(const CalibrationOptions& options, const Subject& subject) {
  const bool is_host = subject.cpu == x86::host().name;
  CpuModel cpu = cost::whole_model(!options.from.empty() ? options.from
                                   : is_host             ? "native"
                                                         : subject.cpu);
  cpu.restrict_to(subject.features);
  cpu.contention.reset();
  if (!options.from.empty()) {
    cpu.mark_all_inferred();
    cpu.identity.note = fmt::format("these costs are borrowed from {}", options.from);
  }
  return cpu;
}

/// A short calibration cannot time every form, so those that real code uses most come first, and
/// then those with short names, which are the plain ones.
std::vector<FormProbes> forms_by_use(const Subject& subject) {
  std::vector<int> uses(x86::forms().size());
  x86::Decoder decoder;
  for (const BlockSet& set : subject.sets)
    for (const Bytes& bytes : set.blocks)
      if (const auto block = decoder.decode(bytes))
        for (const x86::Instruction& instruction : *block) ++uses[instruction.form];
  std::vector<FormProbes> forms = form_probes(subject.features);
  std::ranges::stable_sort(forms, {}, [&](const FormProbes& form) {
    return std::pair(-uses[form.form], x86::forms()[form.form].name.size());
  });
  return forms;
}

/// The forms that the probes of the parameters are made of.
std::vector<FormProbes> forms_in(std::span<const Bytes> blocks, std::span<const FormProbes> forms) {
  std::set<x86::FormId> used;
  x86::Decoder decoder;
  for (const Bytes& bytes : blocks)
    if (const auto block = decoder.decode(bytes))
      for (const x86::Instruction& instruction : *block) used.insert(instruction.form);
  std::vector<FormProbes> chosen;
  for (FormProbes form : forms) {
    if (!used.contains(form.form)) continue;
    // Their other probes depend on the parameters that are still to be read.
    std::erase_if(form.probes, [&](const timing::Probe& probe) {
      const bool is_plain_chain = probe.kind == timing::Probe::destination ||
                                  (probe.kind == timing::Probe::chain && probe.copies > 1);
      return !is_plain_chain || form.sample.has(x86::loads | x86::stores);
    });
    chosen.push_back(std::move(form));
  }
  return chosen;
}

CpuModel probe_core(CpuModel cpu, std::span<const FormProbes> forms, Clock& clock,
                    const Schedule& schedule) {
  clock.deadline = schedule.after(core_timed_by);
  probe_basics(cpu, clock);
  PortLayout layout = find_port_layout(cpu, clock);
  cpu = std::move(layout.cpu);
  const std::vector<Bytes> of_parameters = parameter_probes();
  const std::vector<FormProbes> basic_forms = forms_in(of_parameters, forms);
  clock.time(of_parameters, Clock::typical);
  clock.time(blocks_of(basic_forms), Clock::typical);
  read_forms(cpu, basic_forms, clock);
  probe_capacities(cpu, clock);
  read_parameters(cpu, clock);

  clock.deadline = schedule.after(forms_timed_by);
  clock.time(blocks_of(forms), Clock::quick);
  clock.deadline = schedule.after(forms_confirmed_by);
  clock.confirm(surprising_probes(cpu, forms, clock));
  clock.deadline = schedule.after(ports_timed_by);
  probe_ports(cpu, layout.blockers, forms, clock);
  read_forms(cpu, forms, clock);
  return cpu;
}

cost::Provenance provenance_of(const CalibrationOptions& options, const CpuModel& start,
                               const BlockFit& fit, const Clock& clock) {
  cost::Provenance made = {
      {"by", fmt::format("cyclecast calibrate --minutes {}", options.minutes)},
      {"from", fmt::format("{}, {}", start.identity.cpu, start.identity.source)},
      {"protocol", std::to_string(timing::protocol_version)},
      {"blocks", std::to_string(clock.timings().size())}};
  for (const CalibrationScores& scores : fit.scores)
    made.emplace_back(scores.set, fmt::format("{:.1f}%", 100 * scores.calibrated.mean_error));
  return made;
}

}  // namespace

Calibration calibrate(const CalibrationOptions& options) {
  const Schedule schedule(options.minutes);
  const bool is_timed = options.reuse_folder.empty();
  const auto path_for = [&](const std::string& cpu) {
    return options.output.empty() ? cost::calibration_path(cpu) : options.output;
  };
  const std::string checkpoint = path_for(x86::host().name) + ".timings";
  if (is_timed) check_timings_output(checkpoint);
  Subject subject =
      is_timed
          ? Subject{x86::host().name, x86::host().features, {}, Clock(options.measure, checkpoint)}
          : kept_subject(options.reuse_folder);
  const std::string path = path_for(subject.cpu);
  const CpuModel start = starting_model(options, subject);

  CpuModel cpu = start;
  if (is_timed) {
    subject.sets = options.workload(std::min(options.minutes / full_minutes, 1.0),
                                    schedule.after(harvested_by));
    if (!options.keep_folder.empty()) {
      check_timings_output(kept_path(options.keep_folder, probe_files[0]));
      for (const BlockSet& set : subject.sets)
        check_timings_output(kept_path(options.keep_folder, set.name));
    }
    if (options.machine && options.minutes >= minutes_for_caches)
      probe_hierarchy(cpu, *options.machine);
  }
  const std::vector<FormProbes> forms = forms_by_use(subject);
  cpu = probe_core(std::move(cpu), forms, subject.clock, schedule);
  subject.clock.deadline = schedule.after(blocks_timed_by);
  time_workload(subject.sets, subject.clock);
  if (is_timed) check_enough(subject.clock);
  if (!options.keep_folder.empty()) keep_timings(subject, options.keep_folder);

  Calibration calibration{
      fit_to_blocks(start, cpu, subject.sets, subject.clock, schedule.after(fitted_by)), path,
      agreement(cpu, forms, subject.clock)};
  CpuModel& model = calibration.fit.model;
  model.identity = {subject.cpu, std::string(cost::calibrated_source)};
  const std::string text =
      cost::cpu_model_text(model, provenance_of(options, start, calibration.fit, subject.clock));
  // A model that cannot be read must never replace one that can.
  cost::parse_cpu_model(text, "the new model");
  write_file_atomically(path, text);
  if (is_timed) fs::remove(checkpoint);
  return calibration;
}

}  // namespace cyclecast::training
