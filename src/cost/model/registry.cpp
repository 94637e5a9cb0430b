#include "cost/model/registry.h"

#include <cstdlib>
#include <filesystem>

#include "cost/model/cpu_list.h"
#include "cost/model/fitted_layer.h"
#include "cost/model/model_file.h"
#include "support/embedded_file.h"
#include "support/error.h"
#include "support/files.h"
#include "x86/forms.h"

namespace cyclecast {
std::span<const EmbeddedFile> shipped_models();
}

namespace cyclecast::cost {
namespace {

const EmbeddedFile* find_shipped(std::string_view path) {
  const std::span<const EmbeddedFile> files = shipped_models();
  const auto found = std::ranges::find(files, path, &EmbeddedFile::name);
  return found == files.end() ? nullptr : &*found;
}

const EmbeddedFile* shipped_calibration(std::string_view name) {
  return find_shipped(fmt::format("calibrated/{}.model", name));
}

/// A CPU that has no core of its own in the tables may still have been calibrated.
bool is_borrower(const Cpu& cpu) {
  return cpu.borrows_core && !shipped_calibration(cpu.canonical_name);
}

const EmbeddedFile* measured_core(const Cpu& cpu) {
  for (const std::string_view name : {std::string_view(cpu.canonical_name), cpu.core})
    if (const EmbeddedFile* calibration = shipped_calibration(name)) return calibration;
  return find_shipped(fmt::format("cores/{}.model", cpu.core));
}

bool is_calibrated(const Cpu& cpu) {
  std::error_code unreadable;
  return std::filesystem::exists(calibration_path(cpu.canonical_name), unreadable);
}

Identity llvm_identity(const Cpu& cpu) {
  return {cpu.name, std::string(llvm_source),
          cpu.borrows_llvm_model
              ? fmt::format("LLVM has no model of this core: these costs are borrowed from {}",
                            cpu.llvm_model)
              : ""};
}

/// A calibration is scored on held-out loops, and a fitted layer on held-out blocks.
std::string_view check_of(const Cpu& cpu) {
  const auto has_own = [&](std::string_view folder, std::string_view extension) {
    return find_shipped(fmt::format("{}/{}.{}", folder,
                                    cpu.borrows_core ? cpu.canonical_name : cpu.core, extension));
  };
  return has_own("calibrated", "model") ? "checked against timed loops"
         : has_own("fitted", "json")    ? "checked against timed blocks only"
                                        : "not checked against timings";
}

Identity shipped_identity(const Cpu& cpu) {
  if (!measured_core(cpu)) return llvm_identity(cpu);
  Identity identity = {.cpu = cpu.name,
                       .source = std::string(shipped_source),
                       .check = check_of(cpu),
                       .microcode = cpu.microcode};
  if (cpu.is_unknown_host())
    identity.note = fmt::format(
        "this CPU's core is unknown: these costs are borrowed from {}, which has features like its "
        "own, until `cyclecast calibrate` is run",
        cpu.core);
  else if (is_borrower(cpu))
    identity.note = fmt::format(
        "this core has no measurements: these costs are borrowed from the nearest that has, {}",
        cpu.core);
  else if (!cpu.adapted_from.empty())
    identity.note = fmt::format(
        "this core has no measurements: these costs are borrowed from {}, and adapted to its units",
        cpu.adapted_from);
  return identity;
}

Identity best_identity(const Cpu& cpu) {
  return is_calibrated(cpu) ? Identity{cpu.name, std::string(calibrated_source)}
                            : shipped_identity(cpu);
}

CpuModel model_of(const EmbeddedFile& file, Identity identity) {
  CpuModel model = parse_cpu_model(file.contents, file.name);
  model.identity = std::move(identity);
  return model;
}

CpuModel restricted(CpuModel model, const Cpu& cpu) {
  model.restrict_to(cpu.features());
  return model;
}

CpuModel whole_llvm_model(const Cpu& cpu) {
  return model_of(*find_shipped(fmt::format("llvm/{}.model", cpu.llvm_table)), llvm_identity(cpu));
}

CpuModel whole_unfitted_model(const Cpu& cpu) {
  const EmbeddedFile* core = measured_core(cpu);
  if (!core) return whole_llvm_model(cpu);
  CpuModel model = model_of(*core, shipped_identity(cpu));
  if (is_borrower(cpu)) model.mark_all_inferred();
  return model;
}

CpuModel whole_model(const Cpu& cpu) {
  CpuModel model = whole_unfitted_model(cpu);
  // A calibration has had a fit of its own.
  if (shipped_calibration(cpu.canonical_name) || shipped_calibration(cpu.core)) return model;
  if (const EmbeddedFile* fitted = find_shipped(fmt::format("fitted/{}.json", cpu.fitted_layer)))
    read_stored(fitted_layer_format, fitted->contents, fitted->name,
                [&](const Json& layer) { read_fitted_layer(layer, model); });
  return model;
}

CpuModel llvm_model(const Cpu& cpu) { return restricted(whole_llvm_model(cpu), cpu); }
CpuModel unfitted_model(const Cpu& cpu) { return restricted(whole_unfitted_model(cpu), cpu); }
CpuModel shipped_model(const Cpu& cpu) { return restricted(whole_model(cpu), cpu); }

float measured_share(const CpuModel& model) {
  float forms = 0;
  float measured = 0;
  for (std::size_t form = 0; form < x86::forms().size(); ++form) {
    if (model.row_of(form) == CpuModel::no_row) continue;
    ++forms;
    measured += model.layer_of(form) == Layer::measured;
  }
  return measured / forms;
}

}  // namespace

std::vector<Identity> known_cpus() {
  std::vector<Identity> identities;
  for (const Cpu& cpu : all_cpus()) identities.push_back(best_identity(cpu));
  return identities;
}

std::vector<KnownCore> known_cores() {
  const std::vector<Cpu> cpus = all_cpus();
  std::vector<KnownCore> cores;
  for (const Cpu& core : cpus) {
    if (core.name != core.core) continue;
    cores.push_back({core.core_title, measured_share(unfitted_model(core)), {best_identity(core)}});
    for (const Cpu& cpu : cpus)
      if (cpu.core == core.name && cpu.name != core.name)
        cores.back().cpus.push_back(best_identity(cpu));
  }
  return cores;
}

CpuModel model_for_cpu(std::string_view name) {
  const Cpu cpu = find_cpu(name);
  if (!is_calibrated(cpu)) return shipped_model(cpu);
  const std::string path = calibration_path(cpu.canonical_name);
  CpuModel model = parse_cpu_model(read_file(path), path);
  model.identity = {cpu.name, std::string(calibrated_source), model.identity.note};
  return model;
}

CpuModel shipped_model(std::string_view name) { return shipped_model(find_cpu(name)); }
CpuModel unfitted_model(std::string_view name) { return unfitted_model(find_cpu(name)); }
CpuModel whole_model(std::string_view name) { return whole_model(find_cpu(name)); }
CpuModel llvm_model(std::string_view name) { return llvm_model(find_cpu(name)); }

std::string calibration_path(std::string_view cpu) {
  const char* data = std::getenv("XDG_DATA_HOME");
  const char* home = std::getenv("HOME");
  const std::string folder =
      data && *data ? data : fmt::format("{}/.local/share", home ? home : "");
  return fmt::format("{}/cyclecast/{}.model", folder, cpu);
}

}  // namespace cyclecast::cost
