// Sunny Cove, in Ice Lake, and its close successors.
#include "tables/cores/families.h"
#include "tables/cores/second_fma.h"

namespace cyclecast::tables {

void add_sunny_cove(Cores& cores) {
  Core client = successor_of(core_named(cores, "cannonlake"), "icelake-client", "Sunny Cove",
                             "uops-info/icelake-client");
  client.microcode = "with move elimination turned off, without Downfall's update";
  client.renamer.eliminates_gpr_moves = false;  // uops.info: a move needs a port.
  // uops.info: stores have two ports of their own for addresses, and two for data.
  Ports& ports = client.ports;
  ports.store_address = ports.vector_store_address = "p7 p8";
  ports.indexed_store_address = "";
  ports.store_data = ports.vector_store_data = "p4 p9";
  // These are as on Golden Cove, the nearest core that is wider than four and has been timed.
  client.set(estimate, {{&P::port_spread, 2}, {&P::port_imbalance, 5}});
  client.set(chen_diagram, {{&P::op_cache_size, 2304},
                            {&P::micro_op_queue, 70},
                            {&P::rename_width, 5},
                            {&P::window, 352},
                            {&P::scheduler_size, 80},
                            {&P::memory_scheduler_size, 34 + 2 * 23},
                            {&P::integer_registers, 280 - 32},
                            {&P::vector_registers, 224 - 32},
                            {&P::load_queue, 128},
                            {&P::store_queue, 72},
                            {&P::l1_kilobytes, 48},
                            {&P::l2_kilobytes, 512},
                            {&P::tlb_entries, 64},
                            {&P::l2_tlb_entries, 2048}});
  client.set(estimate, {{&P::loop_buffer_size, 70},
                        {&P::retire_width, 8},
                        {&P::same_chunk_store, 0.5},
                        {&P::pointer_chase_saving, 0},
                        {&P::l2_latency, 13},
                        {&P::l3_kilobytes, 8192}});
  client.set_forwarding(estimate, 5, 6, 19);
  // A store and a load of its data take no time.
  client.set(instruction_table, {{&P::stack_forwarding, 0}, {&P::loop_forwarding, 0}});

  Core server = successor_of(client, "icelake-server", "Sunny Cove server", client.measurements);
  server.correct = add_second_fma;
  server.set(chen_diagram, {{&P::l2_kilobytes, 1280}});
  server.set(estimate, {{&P::l3_kilobytes, 36 * 1024}, {&P::l2_latency, 14}, {&P::l3_latency, 75}});

  Core tiger_lake = successor_of(client, "tigerlake", "Willow Cove", "uops-info/tigerlake");
  tiger_lake.set(estimate,
                 {{&P::l2_kilobytes, 1280}, {&P::l3_kilobytes, 12 * 1024}, {&P::l2_latency, 14}});

  Core rocket_lake = successor_of(client, "rocketlake", "Cypress Cove", "uops-info/rocketlake");
  rocket_lake.microcode = "without Downfall's update";
  rocket_lake.renamer.eliminates_gpr_moves = true;  // uops.info: a move needs no port.
  rocket_lake.set(estimate, {{&P::l3_kilobytes, 16 * 1024}});
  cores.insert(cores.end(), {client, server, tiger_lake, rocket_lake});
}

}  // namespace cyclecast::tables
