// The Atom cores from Airmont to Tremont. uops.info gives no ports for them, so the ports here are
// estimates that agree with its throughputs.
#include "tables/cores/families.h"
#include "tables/cores/plain_core.h"

namespace cyclecast::tables {
namespace {

/// I is an integer port, F a vector port and M a memory port.
constexpr Ports airmont_ports = {.alu = "I0 I1",
                                 .shift = "I0",
                                 .multiply = "I1",
                                 .branch = "I1",
                                 .divide = "I1",
                                 .vector_alu = "F0 F1",
                                 .vector_shift = "F0",
                                 .vector_multiply = "F0",
                                 .shuffle = "F0",
                                 .fp_add = "F1",
                                 .fp_multiply = "F0",
                                 .fp_divide = "F0",
                                 .convert = "F1",
                                 .to_integer = "F1",
                                 .load = "M0",
                                 .vector_load = "M0",
                                 .widest_load = "M0",
                                 .store_address = "M0",
                                 .vector_store_address = "M0",
                                 .vector_bits = 128,
                                 .load_bits = 128,
                                 .store_bits = 128};

Core airmont() {
  Core core = {.name = "airmont",
               .title = "Airmont",
               .nearest_to = {"silvermont", "knl", "knm"},
               .llvm_cpu = "silvermont",
               .measurements = "uops-info/airmont",
               .vector_load_latency = 4,  // These two are estimates.
               .wide_load_latency = 4,
               .ports = airmont_ports,
               .renamer = {.eliminates_zeroing = false,
                           .eliminates_gpr_moves = false,
                           .eliminates_vector_moves = false}};
  make_plain(core, estimate, 2, 48);
  core.set(llvm_schedule, {{&P::decode_width, 2},
                           {&P::rename_width, 2},
                           {&P::load_latency, 3},
                           {&P::misprediction_penalty, 10}});
  core.set(estimate, {{&P::split_load_latency, 6},
                      {&P::scheduler_size, 16},
                      {&P::vector_scheduler_size, 16},
                      {&P::memory_scheduler_size, 8},
                      {&P::l1_kilobytes, 24}});
  return core;
}

Core goldmont(const Core& airmont) {
  Core core = successor_of(airmont, "goldmont", "Goldmont", "uops-info/goldmont");
  core.renamer = {};  // It eliminates moves and zeroing.
  // There is a third ALU, and a load and a store can start together.
  core.ports.alu = "I0 I1 I2";
  core.ports.shift = "I1";
  core.ports.multiply = core.ports.divide = "I0";
  core.ports.branch = "I2";
  core.ports.store_address = core.ports.vector_store_address = "M1";
  core.set(estimate, {{&P::decode_width, 3},
                      {&P::rename_width, 3},
                      {&P::retire_width, 3},
                      {&P::window, 78},
                      {&P::misprediction_penalty, 12},
                      {&P::taken_branch, 1},
                      {&P::scheduler_size, 30},
                      {&P::vector_scheduler_size, 24},
                      {&P::memory_scheduler_size, 16}});
  return core;
}

Core goldmont_plus(const Core& goldmont) {
  Core core = successor_of(goldmont, "goldmont-plus", "Goldmont Plus", "uops-info/goldmont-plus");
  core.ports.branch = "J0";
  core.set(estimate, {{&P::rename_width, 4},
                      {&P::retire_width, 4},
                      {&P::window, 93},
                      {&P::misprediction_penalty, 13},
                      {&P::scheduler_size, 40},
                      {&P::l2_kilobytes, 4096},
                      {&P::l2_latency, 19}});
  return core;
}

Core tremont(const Core& goldmont_plus) {
  Core core = successor_of(goldmont_plus, "tremont", "Tremont", "uops-info/tremont");
  // Either memory port takes a load or a store.
  Ports& ports = core.ports;
  ports.load = ports.vector_load = ports.widest_load = "M0 M1";
  ports.store_address = ports.vector_store_address = "M0 M1";
  // Two clusters of three decoders take 16 bytes each.
  core.set(estimate, {{&P::fetch_bytes, 32},
                      {&P::decode_width, 6},
                      {&P::window, 208},
                      {&P::retire_width, 7},
                      {&P::same_chunk_store, 0.5},
                      {&P::scheduler_size, 70},
                      {&P::vector_scheduler_size, 60},
                      {&P::memory_scheduler_size, 32},
                      {&P::l1_kilobytes, 32},
                      {&P::l2_kilobytes, 1536},
                      {&P::l3_kilobytes, 4096},
                      {&P::l3_latency, 60},
                      {&P::l2_tlb_entries, 1024}});
  return core;
}

}  // namespace

void add_atom(Cores& cores) {
  cores.push_back(airmont());
  for (const auto next : {goldmont, goldmont_plus, tremont}) cores.push_back(next(cores.back()));
}

}  // namespace cyclecast::tables
