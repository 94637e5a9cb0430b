// Sandy Bridge and Ivy Bridge, from which Intel's later performance cores descend.
#include "tables/cores/families.h"

namespace cyclecast::tables {
namespace {

/// LLVM's scheduling model has these ports.
constexpr Ports sandy_bridge_ports = {.alu = "p5 p0 p1",
                                      .shift = "p5 p0",
                                      .multiply = "p1",
                                      .branch = "p5",
                                      .divide = "p0",
                                      .vector_alu = "p5 p1 p0",
                                      .vector_shift = "p0",
                                      .vector_multiply = "p0",
                                      .shuffle = "p5 p1",
                                      .fp_add = "p1",
                                      .fp_multiply = "p0",
                                      .fp_divide = "p0",
                                      .convert = "p1",
                                      .to_integer = "p0",
                                      .load = "p2 p3",
                                      .vector_load = "p2 p3",
                                      .widest_load = "p2 p3",
                                      .store_address = "p2 p3",
                                      .vector_store_address = "p2 p3",
                                      .store_data = "p4",
                                      .vector_store_data = "p4",
                                      .load_bits = 128,
                                      .store_bits = 128};

void correct_sandy_bridge(const Sample& sample, Measurement& measurement) {
  // Only port 1 has integer operations of 3 cycles, such as a lea of three parts, and only the
  // second micro-op of a cmov reads the destination. uops.info shows both for Haswell.
  if (sample.is_like({"lea"}) && measurement.chain == 3) {
    measurement.ports = "1*p1";
    measurement.layer = Layer::inferred;
  }
  if (sample.is_like({"cmov"}) && measurement.chain == 2) measurement.latency = Range{1, 2};
}

Core sandy_bridge() {
  Core core = {.name = "sandybridge",
               .title = "Sandy Bridge",
               .nearest_to = {"nocona", "core2", "penryn", "nehalem", "westmere", "generic",
                              "x86-64", "x86-64-v2"},
               .measurements = "instlatx64/sandybridge",
               .fitted_like = "ivybridge",
               .correct = correct_sandy_bridge,
               .vector_load_latency = 6,  // These two are estimates.
               .wide_load_latency = 7,
               .ports = sandy_bridge_ports,
               .renamer = {.eliminates_gpr_moves = false,
                           .eliminates_vector_moves = false,
                           .false_dependences = {"popcnt"}}};  // LLVM's tuning flags.
  core.set(downs, {{&P::fetch_bytes, 16},
                   {&P::decode_width, 4},
                   {&P::one_complex_decoder, 1},
                   {&P::op_cache_width, 4},
                   {&P::op_cache_window, 32},
                   {&P::taken_branch, 1},
                   {&P::inner_taken_branch, 2},
                   {&P::rename_width, 4},
                   {&P::window, 168},
                   {&P::load_queue, 64},
                   {&P::store_queue, 36}});
  // Up to 32 registers of each file hold values that have retired.
  core.set(downs, {{&P::integer_registers, 160 - 32}, {&P::vector_registers, 144 - 32}});
  core.set(llvm_schedule, {{&P::scheduler_size, 54}});
  core.set(derived_case, {{&P::simple_adc_zero, 1}});
  core.set(estimate, {{&P::predecode_width, 5},
                      {&P::predecodes_opcodes, 1},
                      {&P::length_prefix_stall, 3},
                      {&P::defers_fusible, 1},
                      {&P::op_cache_size, 1536},
                      {&P::loop_buffer_size, 28},
                      {&P::micro_op_queue, 28},
                      {&P::loop_rounding, 1},
                      {&P::misprediction_penalty, 15},
                      {&P::fuses_any_condition, 0},
                      {&P::retire_width, 4},
                      {&P::sse_transition, 70},
                      {&P::load_latency, 5},
                      {&P::pointer_chase_saving, 1},
                      {&P::split_load_latency, 5}});
  // Any indexed address splits a fused micro-op before the renamer.
  core.set(estimate, {{&P::indexed_store_slots, 1},
                      {&P::indexed_two_operand_slots, 1},
                      {&P::indexed_three_operand_slots, 1}});
  core.set_forwarding(estimate, 5, 6, 15);
  core.set(estimate, {{&P::l1_kilobytes, 32},
                      {&P::l2_kilobytes, 256},
                      {&P::l3_kilobytes, 8192},
                      {&P::l2_latency, 12},
                      {&P::l3_latency, 30},
                      {&P::memory_latency, 250},
                      {&P::tlb_entries, 64},
                      {&P::l2_tlb_entries, 512},
                      {&P::l2_tlb_latency, 7},
                      {&P::page_walk_latency, 25}});
  return core;
}

Core ivy_bridge(const Core& sandy_bridge) {
  Core core = successor_of(sandy_bridge, "ivybridge", "Ivy Bridge", "instlatx64/ivybridge");
  core.fitted_like = "ivybridge";
  core.correct = correct_sandy_bridge;
  // One thread has both halves of the queue.
  core.set(estimate, {{&P::loop_buffer_size, 56}, {&P::micro_op_queue, 56}});
  // InstLatx64: it runs four moves in a cycle, with three ALUs.
  core.renamer.eliminates_gpr_moves = core.renamer.eliminates_vector_moves = true;
  core.renamer.eliminates_zero_extension = true;
  return core;
}

}  // namespace

void add_sandy_bridge(Cores& cores) {
  cores.push_back(sandy_bridge());
  cores.push_back(ivy_bridge(cores.back()));
}

}  // namespace cyclecast::tables
