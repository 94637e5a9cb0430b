// Zen 3 and Zen 4.
#include "tables/cores/families.h"
#include "tables/measured/ports.h"

namespace cyclecast::tables {
namespace {

/// uops.info shows the vector ports, and Chen's diagram the others. Of three memory operations a
/// cycle, two may be stores or vector loads, and one may be a vector store.
constexpr Ports zen3_ports = {.alu = "ALU0 ALU3 ALU1 ALU2",
                              .shift = "ALU1 ALU2",
                              .multiply = "ALU1",
                              .branch = "ALU0 BR",
                              .divide = "ALU0",
                              .vector_alu = "FP0 FP1 FP2 FP3",
                              .vector_shift = "FP1 FP2",
                              .vector_multiply = "FP0 FP3",
                              .shuffle = "FP1 FP2",
                              .fp_add = "FP2 FP3",
                              .fp_multiply = "FP0 FP1",
                              .fp_divide = "FP1",
                              .convert = "FP2 FP3",
                              .to_integer = "FP4 FP5",
                              .load = "AGU0 AGU1 AGU2",
                              .vector_load = "AGU0 AGU1",
                              .widest_load = "AGU0 AGU1",
                              .store_address = "AGU1 AGU2",
                              .vector_store_address = "AGU2",
                              .vector_store_data = "FP4 FP5",
                              .vector_bits = 256,
                              .load_bits = 256,
                              .store_bits = 256};

/// Timed among conditional moves and jumps: a carry needs no special ALU, and the high half of a
/// product leaves through the last one.
void amend_zen3(const Sample& sample, Draft& draft) {
  const PortNames any_alu = ports_in(zen3_ports.alu);
  if (sample.is_like({"adc", "adox", "sbb"}) && draft.operation.size() == 1)
    draft.operation[0].ports = any_alu;
  const Work multiply = {ports_in(zen3_ports.multiply), 1};
  if (sample.is_like({"mul", "imul"}) && draft.operation == Works{multiply, {any_alu, 1}})
    draft.operation = {multiply, {{"ALU3"}, 1}};
}

}  // namespace

void add_zen3(Cores& cores) {
  Core zen3 = successor_of(core_named(cores, "znver2"), "znver3", "Zen 3", "uops-info/znver3");
  zen3.ports = zen3_ports;
  zen3.amend = amend_zen3;
  // Addresses share the four integer schedulers.
  zen3.set(chen_diagram, {{&P::window, 256},
                          {&P::misprediction_penalty, 13},
                          {&P::scheduler_size, 4 * 24},
                          {&P::memory_scheduler_size, 0},
                          {&P::vector_scheduler_size, 2 * 32},
                          {&P::vector_wait_queue, 64},
                          {&P::integer_registers, 192 - 38},
                          {&P::vector_registers, 160 - 16},
                          {&P::load_queue, 116},
                          {&P::store_queue, 64},
                          {&P::same_chunk_store, 0.5},
                          {&P::inner_taken_branch, 1},
                          {&P::l3_kilobytes, 32 * 1024},
                          {&P::l2_latency, 12},
                          {&P::l3_latency, 46}});
  zen3.set(chen_timing, {{&P::rename_width, 6}, {&P::load_latency, 4}});
  zen3.set(own_timing, {{&P::narrow_store_interval, 5},
                        {&P::call_and_return, 4},
                        {&P::limits_dispatch, 1},
                        {&P::renames_operands, 0},
                        {&P::renamed_stores, 16}});
  zen3.set(own_fit, {{&P::schedule_delay, 7}, {&P::retire_delay, 6}, {&P::port_spread, 1}});
  zen3.set(estimate, {{&P::fuses_counts, 1},
                      {&P::fuses_logic, 1},
                      {&P::op_cache_window, 64},
                      {&P::load_chunk, 64},
                      {&P::store_chunk, 32}});

  Core zen4 = successor_of(zen3, "znver4", "Zen 4", "uops-info/znver4");
  zen4.ports.vector_multiply = "FP0 FP1";  // uops.info.
  zen4.amend = amend_zen3;
  // LLVM's tuning flags.
  zen4.renamer.false_dependences = {"compress", "expand", "pcompress", "pexpand"};
  zen4.set(chen_diagram, {{&P::op_cache_width, 9},
                          {&P::op_cache_size, 6912},
                          {&P::window, 320},
                          {&P::integer_registers, 224 - 38},
                          {&P::vector_registers, 192 - 32},
                          {&P::load_queue, 136},
                          {&P::l2_kilobytes, 1024},
                          {&P::l2_latency, 14},
                          {&P::l3_latency, 50},
                          {&P::tlb_entries, 72},
                          {&P::l2_tlb_entries, 3072}});
  zen4.set(estimate, {{&P::micro_op_queue, 144}});
  // An aligned store of 512 bits fills two chunks, and takes 2 cycles.
  zen4.set(instruction_table, {{&P::split_store, 1}});
  cores.insert(cores.end(), {zen3, zen4});
}

}  // namespace cyclecast::tables
