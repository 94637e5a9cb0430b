#include "cost/model/model_file.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "cost/model/cost_row.h"
#include "cost/model/fitted_layer.h"
#include "support/fields.h"
#include "support/stored_file.h"
#include "x86/forms.h"

namespace cyclecast::cost {
namespace {

constexpr StoredFormat format{"cyclecast-cpu-model", 3};
constexpr std::size_t max_rows = 60'000;

/// In the order of ExtraWork.
constexpr std::array<const char*, static_cast<std::size_t>(ExtraWork::count)> extra_work_names = {
    "integer_move", "vector_move", "split_load", "indexed_store", "stack_sync"};

void read_extra_work(const Json& works, CpuModel& cpu) {
  for (std::size_t i = 0; i < extra_work_names.size(); ++i) {
    if (!works.contains(extra_work_names[i])) continue;
    const std::optional<PortUses> uses =
        parse_uses(works[extra_work_names[i]].get<std::string>(), cpu.port_sets().size());
    if (!uses) fail("the ports of {} are malformed or out of range", extra_work_names[i]);
    cpu.assign(static_cast<ExtraWork>(i), *uses);
  }
}

Json extra_work_json(const CpuModel& cpu) {
  Json works = Json::object();
  for (std::size_t i = 0; i < extra_work_names.size(); ++i)
    if (const CpuModel::Row row = cpu.row_of(static_cast<ExtraWork>(i)); row != CpuModel::no_row)
      works[extra_work_names[i]] = uses_text(cpu.cost(row).uses);
  return works;
}

bool has_old_timings(const Json& header) {
  const std::string protocol = header.value("made", Json::object()).value("protocol", "");
  return !protocol.empty() && std::strtol(protocol.c_str(), nullptr, 10) < first_trusted_protocol;
}

/// Files from before the simulator know the size of the reorder buffer alone. Most cores'
/// schedulers hold about a third as much, and the other queues seldom fill first.
void estimate_queues(Parameters& core) { core.scheduler_size = std::ceil(core.window / 3); }

CpuModel model_of_header(const Json& header) {
  auto ports = header.at("ports").get<std::vector<std::string>>();
  const auto groups = header.at("port_groups").get<std::vector<PortSet>>();
  if (ports.size() > max_ports || groups.empty()) fail("it needs 1 to {} ports", max_ports);
  for (const PortSet group : groups)
    if (group == 0 || std::uint64_t{group} >> ports.size() != 0)
      fail("port group {} is out of range", group);

  CpuModel cpu(std::move(ports), groups);
  cpu.identity = {header.at("cpu"), header.at("source"), header.at("note")};
  if (has_old_timings(header))
    cpu.identity.note =
        "this calibration was timed by an older method, which made loops too slow; run `cyclecast "
        "calibrate` again";
  const int version = header.at("version");
  for (const ParameterInfo& info : all_parameters())
    if (version >= info.since_version && !header.at("parameters").contains(info.name))
      fail("it lacks the parameter {}", info.name);
  read_fitted_layer(header, cpu);
  if (version < 3) estimate_queues(cpu.parameters);
  if (version == 1) return cpu;
  cpu.held_units = header.at("held_units");
  read_extra_work(header.at("extra_work"), cpu);
  return cpu;
}

void read_rows(std::string_view text, std::size_t rows, CpuModel& cpu) {
  if (rows > max_rows) fail("it has over {} rows", max_rows);
  if (static_cast<std::size_t>(std::ranges::count(text, '\n')) < rows) fail("it is cut off");
  for (std::size_t number = 0; number < rows; ++number) {
    std::string_view line = take_field(text, '\n');
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::optional<FormCost> cost = parse_cost(take_field(line, '\t'), cpu.port_sets().size());
    if (!cost) fail("line {}: a cost is malformed or out of range", number + 2);
    const CpuModel::Row row = cpu.add_row(*cost);
    while (!line.empty()) {
      const std::string_view name = take_field(line, '\t');
      const std::optional<x86::FormId> form = x86::find_form(name);
      if (!form) fail("line {}: there is no form '{:.80}'", number + 2, name);
      cpu.assign(*form, row);
    }
  }
}

}  // namespace

std::string cpu_model_text(const CpuModel& cpu, const Provenance& provenance) {
  const std::span<const x86::Form> forms = x86::forms();
  std::map<std::string, std::size_t> lines_of_costs;
  std::vector<std::string> lines;
  for (std::size_t form = 0; form < forms.size(); ++form) {
    if (cpu.row_of(form) == CpuModel::no_row) continue;
    const std::string cost = cost_text(cpu.cost(cpu.row_of(form)));
    const auto [found, is_new] = lines_of_costs.try_emplace(cost, lines.size());
    if (is_new) lines.push_back(cost);
    lines[found->second].append("\t").append(forms[form].name);
  }

  Json header = {{"cpu", cpu.identity.cpu},        {"source", cpu.identity.source},
                 {"note", cpu.identity.note},      {"made", Json::object()},
                 {"features", cpu.features()},     {"ports", cpu.port_names()},
                 {"port_groups", cpu.port_sets()}, {"rows", lines.size()}};
  for (const auto& [name, value] : provenance) header["made"][name] = value;
  header["held_units"] = cpu.held_units;
  header["extra_work"] = extra_work_json(cpu);
  header.update(fitted_layer_json(cpu, nullptr));
  return fmt::format("{}\n{}\n", Json::parse(stored_text(format, header)).dump(),
                     fmt::join(lines, "\n"));
}

bool is_cpu_model(std::string_view text) {
  return text.substr(0, 80).find(format.name) != std::string_view::npos;
}

CpuModel parse_cpu_model(std::string_view text, std::string_view path) {
  const std::string_view first_line = take_field(text, '\n');
  return read_stored(format, first_line, path, [&](const Json& header) {
    CpuModel cpu = model_of_header(header);
    read_rows(text, header.at("rows"), cpu);
    const std::span<const x86::Form> forms = x86::forms();
    for (std::size_t form = 0; form < forms.size(); ++form)
      if (cpu.row_of(form) == CpuModel::no_row) cpu.assign(form, cpu.row_of(forms[form].like));
    // LLVM's table of a core serves several CPUs, and so names no features.
    if (const x86::Features features = header.at("features"); !features.empty())
      cpu.restrict_to(features);
    return cpu;
  });
}

}  // namespace cyclecast::cost
