// Skylake, with its server versions and Cannon Lake.
#include "tables/cores/families.h"

namespace cyclecast::tables {

void add_skylake(Cores& cores) {
  Core skylake =
      successor_of(core_named(cores, "broadwell"), "skylake", "Skylake", "uops-info/skylake");
  skylake.fitted_like = "skylake";
  skylake.microcode = "with the JCC erratum's update, without Downfall's";
  skylake.renamer.false_dependences = {"popcnt"};  // LLVM's tuning flags.
  // uops.info: ports 0 and 1 now have the same vector units.
  Ports& ports = skylake.ports;
  ports.vector_shift = ports.vector_multiply = ports.fp_add = ports.convert = "p0 p1";
  // Microcode turns the loop buffer off.
  skylake.set(downs, {{&P::op_cache_width, 6},
                      {&P::op_cache_window, 64},
                      {&P::loop_buffer_size, 0},
                      {&P::window, 224},
                      {&P::vector_registers, 168 - 32}});
  skylake.set(chen_diagram, {{&P::decode_width, 4},
                             {&P::op_cache_size, 1536},
                             {&P::micro_op_queue, 64},
                             {&P::scheduler_size, 97},
                             {&P::load_queue, 72},
                             {&P::store_queue, 56},
                             {&P::l1_kilobytes, 32},
                             {&P::l2_kilobytes, 256}});
  skylake.set(chen_timing, {{&P::integer_registers, 141}});
  skylake.set(derived_case, {{&P::jcc_erratum, 1}});
  skylake.set(estimate, {{&P::defers_fusible, 0},
                         {&P::misprediction_penalty, 16},
                         {&P::sse_transition, 0},
                         {&P::sse_merges_upper, 1},
                         {&P::l3_latency, 42}});
  skylake.set_forwarding(estimate, 4.5, 5.5, 15);

  Core server =
      successor_of(skylake, "skylake-avx512", "Skylake server", "uops-info/skylake-avx512");
  server.nearest_to = {"x86-64-v4"};
  server.ports.closed_by_512 = "p1";  // tests/cases/costs/skx_mixed_widths.s.
  server.set(estimate, {{&P::unrolled_from_op_cache, 1},
                        {&P::l2_kilobytes, 1024},
                        {&P::l3_kilobytes, 24 * 1024},
                        {&P::l2_latency, 14},
                        {&P::l3_latency, 70},
                        {&P::memory_latency, 300}});

  Core cascade_lake = successor_of(server, "cascadelake", "Cascade Lake", "uops-info/cascadelake");
  cascade_lake.cpus = {"cooperlake"};

  Core cannon_lake = successor_of(cascade_lake, "cannonlake", "Palm Cove", "uops-info/cannonlake");
  cannon_lake.microcode = "";
  cannon_lake.renamer.false_dependences = {};
  cannon_lake.set(downs, {{&P::loop_buffer_size, 64}});
  cannon_lake.set(estimate, {{&P::jcc_erratum, 0},
                             {&P::l2_kilobytes, 256},
                             {&P::l3_kilobytes, 4096},
                             {&P::l2_latency, 12},
                             {&P::l3_latency, 42}});
  cores.insert(cores.end(), {skylake, server, cascade_lake, cannon_lake});
}

}  // namespace cyclecast::tables
