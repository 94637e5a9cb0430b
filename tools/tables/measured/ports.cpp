#include "tables/measured/ports.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tables/measured/rows.h"
#include "tables/measured/units.h"

namespace cyclecast::tables {
namespace {

/// Whether a timed throughput is more than noise above `limit`. No scheduler keeps its ports quite
/// busy, which adds a little to even the shortest.
bool exceeds(float cycles, float limit) {
  return cycles > std::max(1.1F * limit, std::min(1.25F * limit, limit + 0.12F));
}

/// In the order of Unit.
constexpr std::string_view Ports::* lists_of_units[] = {
    &Ports::alu,     &Ports::shift,      &Ports::multiply,     &Ports::branch,
    &Ports::divide,  &Ports::vector_alu, &Ports::vector_shift, &Ports::vector_multiply,
    &Ports::shuffle, &Ports::fp_add,     &Ports::fp_multiply,  &Ports::fp_divide,
    &Ports::convert, &Ports::to_integer};

std::string_view own_list(const Sample& sample, const Ports& ports) {
  return ports.*lists_of_units[static_cast<std::size_t>(unit_of(sample))];
}

bool agree(float cycles, float other) { return !exceeds(cycles, other) && !exceeds(other, cycles); }

float parts_of(unsigned bits, unsigned part_bits) { return std::max(bits / part_bits, 1U); }

float count_of(const Works& works) {
  return std::accumulate(works.begin(), works.end(), 0.0F,
                         [](float sum, const Work& work) { return sum + work.count; });
}

/// Reads "2*p015+1*fp23". The table writes port 11 as "a", and port 10 as "b".
Works parse_ports(const std::string& text) {
  Works works;
  for (const std::string& term : split(text, '+')) {
    Work& work = works.emplace_back(PortNames(), std::stof(term));
    const std::string prefix = term.find("fp") == std::string::npos ? "p" : "FP";
    for (const char port : term.substr(term.find('p') + 1))
      work.ports.insert(prefix + (port == 'a' ? "11" : port == 'b' ? "10" : std::string(1, port)));
  }
  return works;
}

/// Takes out what access_of puts back.
void remove_access(const Sample& sample, const Core& core, Works& works) {
  const Ports& ports = core.ports;
  PortNames memory;
  for (const std::string_view list : {ports.load, ports.store_address, ports.store_data})
    memory.merge(ports_in(list));
  for (Work& work : works) {
    if (std::ranges::includes(memory, work.ports)) work.count = 0;
    if (sample.instruction.has(x86::stores) && work.ports == ports_in(ports.vector_store_data))
      work.count -= access_of(sample, core).back().count;
  }
  std::erase_if(works, [](const Work& work) { return work.count <= 0; });
}

bool has_ports_for(const Core& core, const Works& works) {
  const PortNames known = all_ports(core.ports);
  return std::ranges::all_of(
      works, [&](const Work& work) { return std::ranges::includes(known, work.ports); });
}

/// `count` micro-ops on as many of the list's first ports as make them take `cycles`, if any do.
std::optional<Work> work_that_takes(float cycles, std::string_view list, float count) {
  const Words ports = split(list, ' ');
  std::size_t size = std::clamp<long>(std::lround(count / cycles), 1, ports.size());
  // Many ports are rarely kept quite busy, which looks like one port less.
  if (ports.size() > 4 && size + 1 == ports.size() && agree(count / ports.size(), cycles)) ++size;
  if (!agree(count / size, cycles)) return std::nullopt;
  return Work{{ports.begin(), ports.begin() + size}, count};
}

/// Finds an operation, and if need be a hold, that has this throughput.
void choose_operation(float cycles, const Sample& sample, const Core& core, Draft& draft) {
  const std::string_view own = own_list(sample, core.ports);
  const std::string_view general = general_list(sample, core.ports);
  const PortNames any = ports_in(general);
  const float micro_ops = draft.cost.micro_ops;
  const float parts = parts_of(sample.widest_register(), core.ports.vector_bits);
  draft.operation.clear();
  draft.hold = 0;
  if (cycles * any.size() < 0.9F) return;  // Only the renamer is so quick.

  // A unit that is not fully pipelined takes a few passes. One that takes more is run by microcode.
  constexpr float most_passes = 4;
  const float passes = std::clamp(std::round(cycles), 1.0F, most_passes);
  std::optional<Work> work;
  if (!is_divider(unit_of(sample)) && !sample.gathers_or_scatters())
    for (const std::string_view list : {own, general})
      for (const float count : {std::min(micro_ops, 2 * most_passes), parts, 1.0F, passes})
        if (!work) work = work_that_takes(cycles, list, count);
  if (!work) {
    const bool is_slow = cycles * split(own, ' ').size() > 1;
    work = Work{ports_in(is_slow ? own : general), 1};
    if (is_slow) draft.hold = cycles;
  }
  draft.operation = {*work};
  // No scheduler keeps every port busy, so microcode that did would be slower than it was timed.
  constexpr float busiest_under_microcode = 0.75;
  const float room = cycles * any.size() * (draft.hold > 0 ? busiest_under_microcode : 1);
  if (const float others = std::min(micro_ops, std::floor(room)) - work->count; others > 0)
    draft.operation.push_back({any, others});
}

/// The timing of these shows the front end or a chain, which the model works out for itself.
bool has_misleading_throughput(const Measurement& measurement, const Sample& sample) {
  if (sample.is_like({"loop"}))
    return measurement.micro_ops <= 2;  // Microcode is slower than both.
  return sample.instruction.has(x86::conditional_jump | x86::always_jumps | x86::changes_length) ||
         sample.names("imm64") || sample.names(" al") || sample.names(" ax") ||
         sample.names(" eax") || sample.names(" rax") ||
         sample.is_like({"cbw", "cwd", "cdqe", "leave"});
}

/// Explains a throughput that is lower than the known ports allow.
void slow_down(float cycles, const Sample& sample, const Core& core, Draft& draft) {
  const float parts = parts_of(sample.widest_register(), core.ports.vector_bits);
  if (!is_divider(unit_of(sample)) && !sample.gathers_or_scatters() && parts > 1 &&
      !exceeds(parts * cycles_of(draft.operation), cycles))
    for (Work& work : draft.operation) work.count *= parts;
  if (!exceeds(cycles, cycles_of(draft.operation))) return;
  // Intel's complex decoder takes one instruction of several micro-ops in a cycle.
  if (core.parameters.one_complex_decoder > 0 &&
      !exceeds(cycles, draft.cost.micro_ops > 1 ? 1 : 0.75F))
    return;
  draft.hold = cycles;
}

}  // namespace

PortNames ports_in(std::string_view list) {
  const Words names = split(list, ' ');
  return {names.begin(), names.end()};
}

std::string_view general_list(const Sample& sample, const Ports& ports) {
  return sample.instruction.has(x86::vector) ? ports.vector_alu : ports.alu;
}

PortNames all_ports(const Ports& ports) {
  PortNames all;
  for (const auto list : lists_of_units) all.merge(ports_in(ports.*list));
  for (const std::string_view list :
       {ports.load, ports.store_address, ports.store_data, ports.vector_store_data})
    all.merge(ports_in(list));
  return all;
}

float cycles_of(const Works& works) {
  float cycles = 0;
  for (unsigned chosen = 1; chosen < 1U << works.size(); ++chosen) {
    PortNames ports;
    float count = 0;
    for (std::size_t i = 0; i < works.size(); ++i) {
      if (!(chosen >> i & 1)) continue;
      ports.insert(works[i].ports.begin(), works[i].ports.end());
      count += works[i].count;
    }
    cycles = std::max(cycles, count / ports.size());
  }
  return cycles;
}

Works access_of(const Sample& sample, const Core& core) {
  const Ports& ports = core.ports;
  const x86::Instruction& instruction = sample.instruction;
  const bool is_vector = instruction.has(x86::vector);
  const unsigned bits = instruction.access_size * 8;
  const unsigned index_bits = sample.names("gatherq") || sample.names("scatterq") ? 64 : 32;
  const float elements = sample.gathers_or_scatters()
                             ? sample.decoded.info.avx.vector_length / std::max(bits, index_bits)
                             : 1;
  // No access to the general registers is done in parts, however much an instruction saves.
  const auto count = [&](unsigned part_bits) {
    return is_vector ? elements * parts_of(bits, part_bits) : 1;
  };
  Works works;
  if (instruction.has(x86::loads))
    works.push_back({ports_in(!is_vector   ? ports.load
                              : bits < 512 ? ports.vector_load
                                           : ports.widest_load),
                     count(ports.load_bits)});
  if (!instruction.has(x86::stores)) return works;
  const std::string_view data = is_vector ? ports.vector_store_data : ports.store_data;
  // Where data has ports of its own, the parts of a wide store share one address.
  works.push_back({ports_in(is_vector ? ports.vector_store_address : ports.store_address),
                   ports.store_data.empty() ? count(ports.store_bits) : elements});
  if (!data.empty()) works.push_back({ports_in(data), count(ports.store_bits)});
  return works;
}

bool has_ports_of(const Measurement& measurement, const Sample& sample, const Core& core,
                  const Works& operation) {
  if (!measurement.ports || measurement.layer != Layer::measured) return false;
  Works measured = parse_ports(*measurement.ports);
  remove_access(sample, core, measured);
  // A unit that works in several passes has more work than micro-ops, but on the same ports.
  return std::ranges::equal(measured, operation, {}, &Work::ports, &Work::ports);
}

void apply_ports(const Measurement& measurement, const Sample& sample, const Core& core,
                 Draft& draft) {
  const float width = core.parameters.rename_width;
  float& micro_ops = draft.cost.micro_ops;
  if (measurement.micro_ops) micro_ops = std::max(std::round(*measurement.micro_ops), 1.0F);
  Works measured = parse_ports(measurement.ports.value_or(""));
  const bool has_ports = measurement.ports && has_ports_for(core, measured);
  if (has_ports) {
    remove_access(sample, core, measured);
    draft.operation = measured;
  }
  if (!has_ports && unit_of(sample) == Unit::branch && micro_ops <= 2)
    draft.operation = {{ports_in(core.ports.branch), 1}};
  const bool had_hold = draft.hold > 0 && !measurement.micro_ops && !draft.cost.is_placeholder;
  if (has_ports || measurement.throughput) draft.hold = 0;
  if (!measurement.throughput || has_misleading_throughput(measurement, sample)) return;

  const float cycles = *measurement.throughput;
  if (!measurement.micro_ops)
    micro_ops = std::clamp(std::floor(cycles * width * 1.05F), 1.0F, micro_ops);
  const float of_ports = cycles_of(draft.operation);
  const float of_rest = std::max(cycles_of(draft.access), micro_ops / width);
  const bool is_too_slow = exceeds(of_ports, cycles);
  const bool is_too_quick = exceeds(cycles, std::max(of_ports, of_rest));
  if (sample.touches_memory()) {
    // The micro-ops of a sibling's microcode were spread to suit that core's throughput.
    const bool has_siblings_microcode = had_hold && core.is_amd && sample.gathers_or_scatters();
    if ((is_too_slow && (!has_ports || core.is_amd)) || has_siblings_microcode)
      choose_operation(cycles, sample, core, draft);
    // Plain loads and stores are timed on one address, which has limits of its own.
    const bool is_plain = !sample.gathers_or_scatters() && !is_divider(unit_of(sample));
    if (is_too_quick &&
        (!is_plain || had_hold || cycles > 1.5F * std::max({of_ports, of_rest, 1.0F})))
      slow_down(cycles, sample, core, draft);
  } else if (has_ports && !(core.is_amd && is_too_slow)) {
    if (is_too_quick) slow_down(cycles, sample, core, draft);
  } else if (is_too_quick && had_hold) {
    draft.hold = cycles;
  } else if (is_too_slow || is_too_quick || measurement.micro_ops) {
    choose_operation(cycles, sample, core, draft);
  }
}

void move_to_ports(const Ports& old_ports, const Sample& sample, const Core& core, Draft& draft) {
  if (old_ports == core.ports || draft.operation.empty()) return;
  if (draft.operation.size() == 1 && draft.hold == 0)
    for (const auto list_of : {own_list, general_list})
      if (draft.operation[0].ports == ports_in(list_of(sample, old_ports))) {
        draft.operation[0].ports = ports_in(list_of(sample, core.ports));
        return;
      }
  choose_operation(std::max(cycles_of(draft.operation), draft.hold), sample, core, draft);
}

void move_from_llvm(const Sample& sample, const Core& core, Draft& draft) {
  Works& works = draft.operation;
  // Only Intel's performance cores have the same ports in LLVM, and only they have a complex
  // decoder.
  if (core.parameters.one_complex_decoder > 0 && has_ports_for(core, works) &&
      !core.ports.vector_alu.starts_with('v'))
    return remove_access(sample, core, works);
  const float cycles = std::max(cycles_of(works), draft.hold);
  if (only_accesses_memory(sample) && draft.hold == 0) return works.clear();
  if (count_of(works) + draft.hold > 0) choose_operation(cycles, sample, core, draft);
}

}  // namespace cyclecast::tables
