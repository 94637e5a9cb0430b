// Zen 5, with the full-width vector units of desktops and servers, and with the narrower ones of
// most laptops.
#include <algorithm>

#include "tables/cores/families.h"
#include "tables/measured/ports.h"

namespace cyclecast::tables {
namespace {

/// Chen's diagram has these units. Of four memory operations a cycle, two may be stores or vector
/// loads.
constexpr Ports zen5_ports = {.alu = "ALU0 ALU1 ALU2 ALU3 ALU4 ALU5",
                              .shift = "ALU3 ALU4 ALU5",
                              .multiply = "ALU0 ALU1 ALU2",
                              .branch = "ALU3 ALU4 ALU5",
                              .divide = "ALU3",
                              .vector_alu = "FP0 FP1 FP2 FP3",
                              .vector_shift = "FP1 FP2",
                              .vector_multiply = "FP0 FP3",
                              .shuffle = "FP1 FP2",
                              .fp_add = "FP2 FP3",
                              .fp_multiply = "FP0 FP1",
                              .fp_divide = "FP0 FP1",
                              .convert = "FP2 FP3",
                              .to_integer = "FP4 FP5",
                              .load = "AGU0 AGU1 AGU2 AGU3",
                              .vector_load = "AGU0 AGU1",
                              .widest_load = "AGU0 AGU1",
                              .store_address = "AGU2 AGU3",
                              .vector_store_address = "AGU2 AGU3",
                              .vector_store_data = "FP4 FP5",
                              .store_bits = 256};

/// In a loop that keeps the vector scheduler full, no vector operation takes under 2 cycles
/// (tests/cases/costs/zen5_vector_add_chain.s). InstLatx64's short chains never fill it.
void correct_zen5(const Sample& sample, Measurement& measurement) {
  if (sample.widest_register() >= 128 && !sample.touches_memory() && measurement.chain == 1)
    measurement.chain = 2;
}

void correct_mobile_zen5(const Sample& sample, Measurement& measurement) {
  correct_zen5(sample, measurement);
  measurement.layer = Layer::inferred;
  if (sample.widest_register() == 512 && measurement.throughput) *measurement.throughput *= 2;
}

/// A cmov that tests two groups of flags takes about as much of the integer units as three other
/// operations: eight take 3.5 cycles, and six with three compares 4.1.
void amend_zen5(const Sample& sample, Draft& draft) {
  constexpr std::array two_groups = {"cmovbe", "cmovnbe", "cmovl", "cmovnl", "cmovle", "cmovnle"};
  if (std::ranges::count(two_groups, sample.mnemonic()) > 0)
    draft.operation = {{ports_in(zen5_ports.alu), 3}};
}

}  // namespace

void add_zen5(Cores& cores) {
  Core zen5 = successor_of(core_named(cores, "znver4"), "znver5", "Zen 5", "instlatx64/znver5");
  zen5.correct = correct_zen5;
  zen5.amend = amend_zen5;
  zen5.ports = zen5_ports;
  zen5.set(chen_quote, {{&P::op_cache_width, 12},
                        {&P::rename_width, 8},
                        {&P::l2_kilobytes, 1024},
                        {&P::l2_tlb_entries, 4096}});
  // The op cache delivers two rows in a cycle, from any windows.
  zen5.set(chen_timing, {{&P::op_cache_window, 0}});
  // One scheduler serves all the integer units, and one all the address units.
  zen5.set(chen_diagram, {{&P::binds_integer_ports, 0},
                          {&P::binds_memory_ports, 0},
                          {&P::scheduler_size, 88},
                          {&P::memory_scheduler_size, 56},

                          {&P::load_queue, 202},
                          {&P::store_queue, 104},
                          {&P::l3_kilobytes, 32 * 1024}});
  zen5.set(chen_timing, {{&P::decode_width, 4},
                         {&P::op_cache_size, 6144},
                         {&P::inner_taken_branch, 0.5},
                         {&P::fuses_moves, 1},
                         {&P::window, 448},
                         {&P::integer_registers, 200},
                         {&P::vector_registers, 430},
                         {&P::load_latency, 4},
                         {&P::indexed_load_latency, 1},
                         {&P::split_load_latency, 1},
                         {&P::integer_forwarding, 8},
                         {&P::failed_forwarding, 14.5},
                         {&P::failed_forwarding_interval, 14.5},
                         {&P::l1_kilobytes, 48},
                         {&P::l2_latency, 14},
                         {&P::tlb_entries, 96},
                         {&P::l2_tlb_latency, 7}});
  // A multiply and an addition take 3 + 2 + 1 cycles, and additions to memory chain at one each.
  zen5.set(instruction_table, {{&P::adder_bypass, 1}, {&P::unrolled_forwarding, 0}});
  zen5.set(timed_case, {{&P::same_chunk_store, 0.5},
                        {&P::other_chunk_store, 0.5},
                        {&P::split_store, 0.5},
                        {&P::narrow_store_interval, 0}});
  zen5.set(estimate, {{&P::misprediction_penalty, 15}, {&P::store_chunk, 64}});

  zen5.set(estimate, {{&P::limits_dispatch, 0},
                      {&P::renames_operands, 1},
                      {&P::renamed_stores, 64},
                      {&P::retire_delay, 2},
                      {&P::port_spread, 0},
                      {&P::vector_wait_queue, 0}});
  // Loops of over 12 micro-ops take a cycle for each 6 or part of 6, as if from one row at a time.
  zen5.set(own_timing, {{&P::long_loop_share, 0.5}, {&P::loop_rounding, 0}});
  // Micro-ops in the queue before the vector schedulers cannot start, so it is left out.
  zen5.set(own_fit, {{&P::vector_scheduler_size, 3 * 38},
                     {&P::schedule_delay, 8},
                     {&P::port_imbalance, 1},
                     {&P::bypass, 0},
                     {&P::renames_narrow, 1}});

  // Chen's review and diagram: Strix Point's vector units are half as wide.
  Core mobile = successor_of(zen5, "znver5-mobile", "Zen 5, 256-bit", zen5.measurements);
  mobile.llvm_cpu = "znver5";
  mobile.adapted_from = zen5.name;
  mobile.correct = correct_mobile_zen5;
  mobile.amend = amend_zen5;
  mobile.ports.vector_bits = mobile.ports.load_bits = 256;
  mobile.set(estimate, {{&P::l3_kilobytes, 16 * 1024}});
  cores.insert(cores.end(), {zen5, mobile});
}

}  // namespace cyclecast::tables
