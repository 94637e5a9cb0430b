// Zen and Zen 2.
#include "tables/cores/families.h"
#include "tables/cores/plain_core.h"

namespace cyclecast::tables {
namespace {

/// Chen's diagram has these units, after AMD's optimization guide.
constexpr Ports zen_ports = {.alu = "ALU0 ALU3 ALU1 ALU2",
                             .shift = "ALU1 ALU2 ALU0 ALU3",
                             .multiply = "ALU1",
                             .branch = "ALU0 ALU3",
                             .divide = "ALU2",
                             .vector_alu = "FP0 FP3 FP1 FP2",
                             .vector_shift = "FP2",
                             .vector_multiply = "FP0",
                             .shuffle = "FP1 FP2",
                             .fp_add = "FP2 FP3",
                             .fp_multiply = "FP0 FP1",
                             .fp_divide = "FP3",
                             .convert = "FP3",
                             .to_integer = "FP2",
                             .load = "AGU0 AGU1",
                             .vector_load = "AGU0 AGU1",
                             .widest_load = "AGU0 AGU1",
                             .store_address = "AGU0 AGU1",
                             .vector_store_address = "AGU0 AGU1",
                             .vector_store_data = "FP2",
                             .vector_bits = 128,
                             .load_bits = 128,
                             .store_bits = 128};

Core zen() {
  Core core = {.name = "znver1",
               .title = "Zen",
               .nearest_to = {"k8", "k8-sse3", "opteron", "opteron-sse3", "athlon64",
                              "athlon64-sse3", "athlon-fx", "amdfam10", "btver1", "bdver4"},
               .measurements = "uops-info/znver1",
               .is_amd = true,
               .vector_load_latency = 7,  // Chen's diagram.
               .wide_load_latency = 7,
               .ports = zen_ports};
  make_plain(core, chen_diagram, 4, 192);
  core.set(chen_diagram, {{&P::fetch_bytes, 32},
                          {&P::op_cache_width, 8},
                          {&P::op_cache_size, 2048},
                          {&P::retire_width, 8},
                          {&P::scheduler_size, 4 * 14},
                          {&P::memory_scheduler_size, 2 * 14},
                          {&P::integer_registers, 168 - 38},
                          {&P::vector_registers, 160 - 32},
                          {&P::store_queue, 44},
                          {&P::l1_kilobytes, 32},
                          {&P::l2_kilobytes, 512},
                          {&P::l3_kilobytes, 8192},
                          {&P::l2_latency, 12},
                          {&P::tlb_entries, 64},
                          {&P::l2_tlb_entries, 1536}});
  // Each ALU has its own queue, as on a Zen 3, where the choice among them was timed.
  core.set(estimate, {{&P::binds_in_turn, 1}, {&P::binds_memory_ports, 0}});
  core.set(chen_timing, {{&P::rename_width, 5}, {&P::load_latency, 4}});
  // Only a scale, or all three parts, make an address take a cycle more.
  core.set(estimate, {{&P::indexed_load_latency, 1}, {&P::plain_sum_saving, 1}});
  core.set(estimate, {{&P::unrolled_from_op_cache, 1},
                      {&P::micro_op_queue, 72},
                      {&P::taken_branch, 1},
                      {&P::inner_taken_branch, 2},
                      {&P::misprediction_penalty, 18},
                      {&P::fuses_compares, 1},
                      {&P::vector_scheduler_size, 36},
                      {&P::vector_wait_queue, 64},
                      {&P::load_queue, 44 + 72},
                      {&P::bypass, 1},
                      {&P::load_chunk, 32},
                      {&P::split_load_latency, 1},
                      {&P::l3_latency, 39},
                      {&P::memory_latency, 300}});
  core.set_forwarding(estimate, 7, 9, 22);
  return core;
}

Core zen2(const Core& zen) {
  Core core = successor_of(zen, "znver2", "Zen 2", "uops-info/znver2");
  // Chen: the data paths are twice as wide, and stores have a third address unit.
  core.ports.vector_bits = core.ports.load_bits = core.ports.store_bits = 256;
  core.ports.store_address = core.ports.vector_store_address = "AGU0 AGU1 AGU2";
  core.set(chen_diagram, {{&P::op_cache_size, 4096},
                          {&P::window, 224},
                          {&P::misprediction_penalty, 16},
                          {&P::l3_kilobytes, 16 * 1024},
                          {&P::l2_tlb_entries, 2048}});
  core.set(chen_timing, {{&P::rename_width, 5},
                         {&P::scheduler_size, 64},
                         {&P::memory_scheduler_size, 28},
                         {&P::integer_registers, 132},
                         {&P::vector_registers, 144},
                         {&P::load_queue, 116},
                         {&P::store_queue, 48}});
  // Memory is renamed.
  core.set(estimate, {{&P::stack_forwarding, 0}, {&P::loop_forwarding, 0}});
  return core;
}

}  // namespace

void add_zen(Cores& cores) {
  cores.push_back(zen());
  cores.push_back(zen2(cores.back()));
}

}  // namespace cyclecast::tables
