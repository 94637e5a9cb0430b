// Lion Cove, in Arrow Lake and Lunar Lake.
#include "tables/cores/families.h"

namespace cyclecast::tables {
namespace {

/// Chen's diagram has these units, and the names of all but the vector ports.
constexpr Ports lion_cove_ports = {.alu = "p1 p3 p5 p0 p2 p4",
                                   .shift = "p1 p3 p5",
                                   .multiply = "p1 p3 p5",
                                   .branch = "p0 p2 p4",
                                   .divide = "p1",
                                   .vector_alu = "v0 v1 v2 v3",
                                   .vector_shift = "v0 v1",
                                   .vector_multiply = "v0 v1",
                                   .shuffle = "v2 v3",
                                   .fp_add = "v2 v3",
                                   .fp_multiply = "v0 v1",
                                   .fp_divide = "v0 v1",
                                   .convert = "v0 v1",
                                   .to_integer = "v0 v1",
                                   .load = "p20 p21 p22",
                                   .vector_load = "p20 p21 p22",
                                   .widest_load = "p20 p21",
                                   .store_address = "p25 p26 p27",
                                   .vector_store_address = "p25 p26 p27",
                                   .store_data = "p10 p11",
                                   .vector_store_data = "p10 p11"};

}  // namespace

void add_lion_cove(Cores& cores) {
  Core lion = successor_of(core_named(cores, "redwood-cove"), "lion-cove", "Lion Cove",
                           "instlatx64/lion-cove");
  lion.llvm_cpu = "lunarlake";
  lion.cpus = {"arrowlake", "arrowlake-s", "lunarlake"};
  lion.nearest_to = {"pantherlake", "wildcatlake", "novalake"};
  lion.ports = lion_cove_ports;
  // InstLatx64: a chain of lea takes a cycle for each again.
  std::erase_if(lion.renamer.additions,
                [](std::string_view form) { return form.starts_with("lea"); });
  // These are estimates: the first cache is a cycle quicker than Redwood Cove's.
  lion.vector_load_latency = 5;
  lion.wide_load_latency = 6;
  lion.set(chen_diagram, {{&P::decode_width, 8},
                          {&P::op_cache_width, 12},
                          {&P::rename_width, 8},
                          {&P::window, 576},
                          {&P::retire_width, 12},
                          {&P::load_latency, 4},
                          {&P::l1_kilobytes, 48},
                          {&P::l2_kilobytes, 2560},
                          {&P::l2_latency, 17},
                          {&P::tlb_entries, 128}});
  lion.set(estimate, {{&P::predecode_width, 8},
                      {&P::op_cache_size, 5250},
                      {&P::scheduler_size, 97},
                      {&P::vector_scheduler_size, 114},
                      {&P::vector_registers, 370},
                      {&P::l3_kilobytes, 12 * 1024}});
  cores.push_back(lion);
}

}  // namespace cyclecast::tables
