// Golden Cove and Redwood Cove, for desktops and servers.
#include <algorithm>

#include "tables/cores/families.h"
#include "tables/cores/second_fma.h"

namespace cyclecast::tables {
namespace {

/// uops.info shows these ports, and Chen's review quotes Intel's list of them.
constexpr Ports golden_cove_ports = {.alu = "p0 p6 p1 p5 p10",
                                     .shift = "p0 p6",
                                     .multiply = "p1",
                                     .branch = "p6 p0",
                                     .divide = "p1",
                                     .vector_alu = "p0 p1 p5",
                                     .vector_shift = "p0 p1",
                                     .vector_multiply = "p0 p1",
                                     .shuffle = "p5 p1",
                                     .fp_add = "p5 p1",
                                     .fp_multiply = "p0 p1",
                                     .fp_divide = "p0",
                                     .convert = "p0 p1",
                                     .to_integer = "p0",
                                     .load = "p2 p3 p11",
                                     .vector_load = "p2 p3 p11",
                                     .widest_load = "p2 p3",
                                     .store_address = "p7 p8",
                                     .vector_store_address = "p7 p8",
                                     .store_data = "p4 p9",
                                     .vector_store_data = "p4 p9",
                                     .closed_by_512 = "p1"};

/// The table's 2 cycles for these are those to the flags. Their result takes 1.
bool has_late_flags(const Sample& sample) {
  constexpr std::array logic = {"and", "andn", "or", "xor"};
  return std::ranges::count(logic, sample.mnemonic()) > 0;
}

void amend_golden_cove(const Sample& sample, Draft& draft) {
  if (has_late_flags(sample) && !sample.instruction.has(x86::stores))
    draft.cost.second_result_latency = 1;
}

void correct_golden_cove(const Sample& sample, Measurement& measurement) {
  if (sample.instruction.has(x86::loads)) return;
  if (has_late_flags(sample) && !sample.touches_memory()) measurement.latency = Range{1, 1};
  // These were timed with a count that the renamer had computed, which the model charges apart.
  if (sample.instruction.has(x86::flagless_shift)) {
    measurement.latency = Range{1, 1};
    measurement.throughput.reset();
  }
  // The table gives rorx half the rate of its ports, which whole functions of it do not show.
  if (sample.is_like({"rorx"})) measurement.throughput.reset();
  // Chen quotes Intel: one addition feeds another in 2 cycles. The third is the bypass to any other
  // unit.
  if (sample.is_like({"add", "sub"}) && unit_of(sample) == Unit::fp_add && !sample.is_masked() &&
      measurement.ports == "1*p15")
    measurement.latency = Range{2, 2};
}

void correct_sapphire_rapids(const Sample& sample, Measurement& measurement) {
  correct_golden_cove(sample, measurement);
  add_second_fma(sample, measurement);
}

Core alder_lake(const Core& tiger_lake) {
  Core core = successor_of(tiger_lake, "alderlake", "Golden Cove", "uops-info/alderlake");
  core.cpus = {"raptorlake"};
  core.microcode = "";
  core.correct = correct_golden_cove;
  core.amend = amend_golden_cove;
  core.ports = golden_cove_ports;
  // uops.info shows these to need no port.
  core.renamer.eliminates_gpr_moves = true;
  core.renamer.additions = {"add r64, imm", "sub r64, imm", "add rax, imm",   "sub rax, imm",
                            "inc r64",      "dec r64",      "lea r64, [b+d]", "lea r64, [b]"};
  core.set(chen_quote, {{&P::fetch_bytes, 32},
                        {&P::decode_width, 6},
                        {&P::op_cache_width, 8},
                        {&P::op_cache_size, 4096},
                        {&P::adder_bypass, 1},
                        {&P::l2_tlb_entries, 2048}});
  core.set(chen_diagram, {{&P::window, 512},
                          {&P::load_queue, 192},
                          {&P::store_queue, 112},
                          {&P::l3_kilobytes, 30 * 1024}});
  core.set(chen_timing, {{&P::loop_buffer_size, 144},
                         {&P::micro_op_queue, 144},
                         {&P::rename_width, 6},
                         {&P::scheduler_size, 97},
                         {&P::memory_scheduler_size, 69 + 40},
                         {&P::integer_registers, 247},
                         {&P::vector_registers, 296},
                         {&P::load_latency, 5},
                         {&P::integer_forwarding, 5},
                         {&P::renames_narrow, 1},
                         {&P::failed_forwarding, 19},
                         {&P::l1_kilobytes, 48},
                         {&P::l2_kilobytes, 1280},
                         {&P::l2_latency, 16},
                         {&P::tlb_entries, 96},
                         {&P::l2_tlb_latency, 7}});
  core.set(derived_case, {{&P::renamed_sum_limit, 1024},
                          {&P::renamed_count_delay, 2},
                          {&P::sse_transition, 205},
                          {&P::sse_merges_upper, 0}});
  core.set(estimate, {{&P::predecode_width, 6},
                      {&P::taken_branch, 0.5},
                      {&P::inner_taken_branch, 1},
                      {&P::misprediction_penalty, 17},
                      {&P::l3_latency, 65},
                      {&P::memory_latency, 350}});
  // These suit the timings of Emerald Rapids best.
  core.set(estimate, {{&P::same_bank_load, 0.5},
                      {&P::port_spread, 2},
                      {&P::port_imbalance, 5},
                      {&P::schedule_delay, 6}});
  return core;
}

void give_server_caches(Core& core) {
  core.set(chen_quote, {{&P::l2_kilobytes, 2048}});
  core.set(estimate,
           {{&P::l3_kilobytes, 60 * 1024}, {&P::l3_latency, 110}, {&P::memory_latency, 400}});
}

}  // namespace

void add_golden_cove(Cores& cores) {
  const Core client = alder_lake(core_named(cores, "tigerlake"));

  Core server = successor_of(client, "sapphirerapids", "Golden Cove server", client.measurements);
  server.cpus = {"emeraldrapids"};
  server.amend = amend_golden_cove;
  server.correct = correct_sapphire_rapids;
  give_server_caches(server);
  server.set(own_timing,
             {{&P::loop_buffer_size, 0}, {&P::same_bank_load, 0.5}, {&P::sse_transition, 205}});

  Core redwood = successor_of(client, "redwood-cove", "Redwood Cove", "instlatx64/redwood-cove");
  redwood.llvm_cpu = "meteorlake";
  redwood.cpus = {"meteorlake"};
  redwood.set(chen_timing, {{&P::loop_buffer_size, 192},
                            {&P::micro_op_queue, 192},
                            {&P::window, 512},
                            {&P::load_latency, 5},
                            {&P::integer_forwarding, 5},
                            {&P::failed_forwarding, 19},
                            {&P::l1_kilobytes, 48},
                            {&P::l2_latency, 16},
                            {&P::tlb_entries, 96},
                            {&P::l2_tlb_latency, 7}});
  redwood.set(estimate, {{&P::l2_kilobytes, 2048}, {&P::l3_kilobytes, 24 * 1024}});

  Core granite =
      successor_of(redwood, "graniterapids", "Redwood Cove server", redwood.measurements);
  granite.parameter_layers = redwood.parameter_layers;  // Chen timed the core in this CPU.
  granite.sibling = server.name;
  granite.cpus = {"graniterapids-d"};
  granite.nearest_to = {"diamondrapids"};
  give_server_caches(granite);
  cores.insert(cores.end(), {client, server, redwood, granite});
}

}  // namespace cyclecast::tables
