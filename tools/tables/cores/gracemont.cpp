// The efficiency cores of hybrid CPUs: Gracemont, Crestmont and Skymont. The size of a scheduler
// includes the queue in front of it.
#include "tables/cores/families.h"

namespace cyclecast::tables {
namespace {

/// Chen's review quotes Intel's list of these ports.
constexpr Ports gracemont_ports = {.alu = "p0 p1 p2 p3",
                                   .shift = "p0 p1 p2 p3",
                                   .multiply = "p1 p2",
                                   .branch = "p30 p31",
                                   .divide = "p1 p2",
                                   .vector_alu = "p20 p21 p22",
                                   .vector_shift = "p20 p21 p22",
                                   .vector_multiply = "p20 p21",
                                   .shuffle = "p20 p21 p22",
                                   .fp_add = "p20 p21",
                                   .fp_multiply = "p20 p21",
                                   .fp_divide = "p20",
                                   .convert = "p20 p21",
                                   .to_integer = "p28",
                                   .load = "p10 p11",
                                   .vector_load = "p10 p11",
                                   .widest_load = "p10 p11",
                                   .store_address = "p12 p13",
                                   .vector_store_address = "p12 p13",
                                   .store_data = "p8 p9",
                                   .vector_store_data = "p28 p29",
                                   .vector_bits = 128,
                                   .load_bits = 128,
                                   .store_bits = 128};

/// Chen's diagram has as many ports of each kind. The names are our own.
constexpr Ports skymont_ports = {.alu = "I0 I1 I2 I3 I4 I5 I6 I7",
                                 .shift = "I0 I1 I2 I3",
                                 .multiply = "I0 I1",
                                 .branch = "J0 J1 J2",
                                 .divide = "I0 I1",
                                 .vector_alu = "F0 F1 F2 F3",
                                 .vector_shift = "F0 F1 F2 F3",
                                 .vector_multiply = "F0 F1 F2 F3",
                                 .shuffle = "F0 F1 F2 F3",
                                 .fp_add = "F0 F1 F2 F3",
                                 .fp_multiply = "F0 F1 F2 F3",
                                 .fp_divide = "F0 F1",
                                 .convert = "F0 F1 F2 F3",
                                 .to_integer = "FD0 FD1",
                                 .load = "L0 L1 L2",
                                 .vector_load = "L0 L1 L2",
                                 .widest_load = "L0 L1 L2",
                                 .store_address = "S0 S1 S2 S3",
                                 .vector_store_address = "S0 S1 S2 S3",
                                 .store_data = "D0 D1",
                                 .vector_store_data = "FD0 FD1",
                                 .vector_bits = 128,
                                 .load_bits = 128,
                                 .store_bits = 128};

}  // namespace

void add_gracemont(Cores& cores) {
  Core gracemont =
      successor_of(core_named(cores, "tremont"), "gracemont", "Gracemont", "uops-info/gracemont");
  // uops.info chains this core's vector forms through other instructions, whose bypass delay is in
  // its figures: an addition reads 6, and 3 on Crestmont.
  gracemont.vector_chains = "instlatx64/crestmont";
  gracemont.ports = gracemont_ports;
  gracemont.renamer.eliminates_zero_extension = true;               // uops.info.
  gracemont.vector_load_latency = gracemont.wide_load_latency = 5;  // This is an estimate.
  gracemont.set(chen_quote, {{&P::decode_width, 6},
                             {&P::retire_width, 8},
                             {&P::l1_kilobytes, 32},
                             {&P::l2_kilobytes, 2048},
                             {&P::l2_latency, 17}});
  gracemont.set(chen_diagram, {{&P::scheduler_size, 15 + 3 * 16 + 42},
                               {&P::memory_scheduler_size, 22 + 22},
                               {&P::vector_scheduler_size, 56 + 35 + 18},
                               {&P::integer_registers, 214 - 32},
                               {&P::vector_registers, 207 - 32},
                               {&P::load_queue, 80},
                               {&P::store_queue, 50},
                               {&P::l3_kilobytes, 30 * 1024}});
  // Only a load from the start of a store is forwarded.
  gracemont.set(chen_timing, {{&P::rename_width, 5},
                              {&P::window, 256},
                              {&P::load_latency, 3},
                              {&P::indexed_load_latency, 1},
                              {&P::split_load_latency, 8},
                              {&P::same_chunk_store, 0.5},
                              {&P::forwards_from_inside, 0},
                              {&P::failed_forwarding, 11},
                              {&P::failed_forwarding_interval, 11},
                              {&P::tlb_entries, 48},
                              {&P::l2_tlb_entries, 2048}});
  // A store and a load of its data take no time.
  gracemont.set(instruction_table, {{&P::stack_forwarding, 0}, {&P::loop_forwarding, 0}});
  gracemont.set(
      estimate,
      {{&P::fuses_compares, 1}, {&P::misprediction_penalty, 14}, {&P::memory_latency, 300}});

  Core crestmont = successor_of(gracemont, "crestmont", "Crestmont", "instlatx64/crestmont");
  crestmont.llvm_cpu = "sierraforest";
  crestmont.cpus = {"sierraforest", "grandridge"};
  crestmont.set(chen_diagram, {{&P::rename_width, 6},
                               {&P::scheduler_size, 4 * 16 + 42},
                               {&P::vector_scheduler_size, 57 + 38 + 22},
                               {&P::store_queue, 48},
                               {&P::l2_tlb_entries, 3072},
                               {&P::l3_kilobytes, 24 * 1024}});

  Core skymont = successor_of(crestmont, "skymont", "Skymont", "instlatx64/skymont");
  skymont.llvm_cpu = "arrowlake-s";
  skymont.nearest_to = {"clearwaterforest"};
  skymont.ports = skymont_ports;
  // InstLatx64: a chain of these runs as fast as the renamer.
  skymont.renamer.additions = {"add r64, imm", "sub r64, imm", "add rax, imm", "sub rax, imm"};
  skymont.set(chen_diagram, {{&P::decode_width, 9},
                             {&P::micro_op_queue, 96},
                             {&P::rename_width, 8},
                             {&P::window, 416},
                             {&P::retire_width, 16},
                             {&P::l2_kilobytes, 4096}});
  skymont.set(instruction_table, {{&P::load_latency, 4}});
  skymont.set(estimate, {{&P::renamed_sum_limit, 1024},
                         {&P::fetch_bytes, 64},
                         {&P::indexed_load_latency, 0},
                         {&P::scheduler_size, 170},
                         {&P::memory_scheduler_size, 70},
                         {&P::vector_scheduler_size, 150},
                         {&P::integer_registers, 240},
                         {&P::vector_registers, 250},
                         {&P::load_queue, 114},
                         {&P::store_queue, 56}});
  cores.insert(cores.end(), {gracemont, crestmont, skymont});
}

}  // namespace cyclecast::tables
