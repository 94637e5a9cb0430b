// Haswell and Broadwell.
#include "tables/cores/families.h"

namespace cyclecast::tables {
namespace {

/// uops.info shows these ports.
constexpr Ports haswell_ports = {.alu = "p0 p6 p1 p5",
                                 .shift = "p0 p6",
                                 .multiply = "p1",
                                 .branch = "p6 p0",
                                 .divide = "p0",
                                 .vector_alu = "p5 p1 p0",
                                 .vector_shift = "p0",
                                 .vector_multiply = "p0",
                                 .shuffle = "p5",
                                 .fp_add = "p1",
                                 .fp_multiply = "p0 p1",
                                 .fp_divide = "p0",
                                 .convert = "p1",
                                 .to_integer = "p0",
                                 .load = "p2 p3",
                                 .vector_load = "p2 p3",
                                 .widest_load = "p2 p3",
                                 .store_address = "p2 p3 p7",
                                 .vector_store_address = "p2 p3 p7",
                                 .indexed_store_address = "p2 p3",
                                 .store_data = "p4",
                                 .vector_store_data = "p4"};

}  // namespace

void add_haswell(Cores& cores) {
  Core haswell =
      successor_of(core_named(cores, "ivybridge"), "haswell", "Haswell", "uops-info/haswell");
  haswell.nearest_to = {"x86-64-v3"};
  haswell.fitted_like = "haswell";
  haswell.ports = haswell_ports;
  haswell.renamer.false_dependences = {"popcnt", "lzcnt", "tzcnt"};  // LLVM's tuning flags.
  haswell.set(downs, {{&P::window, 192},
                      {&P::load_queue, 72},
                      {&P::store_queue, 42},
                      {&P::integer_registers, 168 - 32},
                      {&P::vector_registers, 168 - 32}});
  // The loop buffer unrolls short loops, so their last rename group is filled too.
  haswell.set(downs, {{&P::loop_rounding, 0}});
  haswell.set(llvm_schedule, {{&P::scheduler_size, 60}});
  haswell.set(instruction_table, {{&P::simple_adc_zero, 1}});
  // An indexed address now splits only an instruction of three operands.
  haswell.set(estimate, {{&P::indexed_store_slots, 0},
                         {&P::indexed_two_operand_slots, 0},
                         {&P::l2_tlb_entries, 1024},
                         {&P::l3_latency, 36}});

  Core broadwell = successor_of(haswell, "broadwell", "Broadwell", "uops-info/broadwell");
  broadwell.fitted_like = "haswell";
  // Every adc is now one micro-op.
  broadwell.set(instruction_table, {{&P::simple_adc_zero, 0}});
  broadwell.set(estimate, {{&P::scheduler_size, 64}, {&P::l2_tlb_entries, 1536}});
  cores.insert(cores.end(), {haswell, broadwell});
}

}  // namespace cyclecast::tables
