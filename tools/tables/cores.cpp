#include "tables/cores.h"

namespace cyclecast::tables {
namespace {

using cost::Parameters;

Parameters with_forwarding(Parameters core, float integer, float vector, float failed) {
  core.integer_forwarding = core.stack_forwarding = integer;
  core.loop_forwarding = core.unrolled_forwarding = integer;
  core.vector_forwarding = vector;
  core.failed_forwarding = failed;
  return core;
}

Parameters with_memory_renaming(Parameters core) {
  core.stack_forwarding = core.loop_forwarding = 0;
  return core;
}

Parameters with_widths(Parameters core, float decode, float op_cache, float op_cache_size,
                       float rename, float window) {
  core.decode_width = decode;
  core.op_cache_width = op_cache;
  core.op_cache_size = op_cache_size;
  core.rename_width = rename;
  core.window = window;
  return core;
}

Parameters haswell() { return with_widths(with_forwarding({}, 5, 6, 15), 4, 4, 1536, 4, 192); }

Parameters sunny_cove() {
  Parameters core = with_widths({}, 4, 6, 2304, 5, 352);
  core.same_chunk_store = 0.5;
  return core;
}

Parameters sandy_bridge() {
  Parameters core = with_widths(haswell(), 4, 4, 1536, 4, 168);
  core.indexed_store_slots = core.indexed_two_operand_slots = 1;
  return core;
}

Parameters golden_cove() {
  Parameters core = with_widths(with_forwarding(sunny_cove(), 5, 6, 19), 6, 8, 4096, 6, 512);
  core.fetch_bytes = 32;
  core.predecode_width = 6;
  core.taken_branch = 0.5;
  return with_memory_renaming(core);
}

/// A core with no op cache, whose decoders are alike and whose addresses never split a micro-op.
Parameters plain_core(float width, float window) {
  Parameters core = with_widths(with_forwarding({}, 5, 7, 16), width, width, 0, width, window);
  core.predecode_width = 16;
  core.length_prefix_stall = core.one_complex_decoder = 0;
  core.fuses_compares = core.fuses_counts = 0;
  core.indexed_three_operand_slots = core.stack_sync_slots = core.shifts_read_flags = 0;
  core.taken_branch = 2;
  return core;
}

Parameters zen(float op_cache_size, float rename, float window) {
  Parameters core = with_widths(with_forwarding(plain_core(4, window), 7, 9, 22), 4, 8,
                                op_cache_size, rename, window);
  core.fetch_bytes = 32;
  core.fuses_compares = core.taken_branch = core.bypass = core.unrolled_from_op_cache = 1;
  return core;
}

Parameters zen3(float op_cache_size, float window) {
  Parameters core = with_memory_renaming(zen(op_cache_size, 6, window));
  core.fuses_counts = 1;
  core.store_chunk = 32;
  core.narrow_store_interval = 5;
  core.same_chunk_store = 0.5;
  return core;
}

Core simple(std::string_view name, std::vector<std::string_view> same, Parameters core, bool amd) {
  return {name, name, std::move(same), core, false, amd, false, amd, amd};
}

Core amd(std::string_view name, Parameters core) {
  return {.name = name,
          .llvm_model = name,
          .parameters = core,
          .counts_unfused = false,
          .is_amd = true};
}

}  // namespace

std::vector<Core> all_cores() {
  return {
      {"sandybridge", "sandybridge", {}, sandy_bridge(), true, true, false, false},
      {"ivybridge", "sandybridge", {}, sandy_bridge()},
      {"haswell", "haswell", {}, haswell()},
      {"broadwell", "broadwell", {}, haswell()},
      {"skylake", "skylake", {}, {}},
      {"skylake-avx512", "skylake-avx512", {"cascadelake", "cooperlake"}, {}},
      // A microcode update turned off the elimination of general-purpose moves.
      {"icelake-server", "icelake-server", {"icelake-client"}, sunny_cove(), true, true, false},
      {"alderlake", "alderlake", {"raptorlake"}, golden_cove()},
      {"sapphirerapids", "sapphirerapids", {"emeraldrapids"}, golden_cove()},
      {"lunarlake", "lunarlake", {}, with_widths(golden_cove(), 8, 12, 5376, 8, 576)},
      simple("bonnell", {}, plain_core(2, 1), false),
      simple("silvermont", {}, plain_core(2, 32), false),
      simple("btver2", {}, plain_core(2, 64), true),
      simple("bdver2", {}, plain_core(4, 128), true),
      amd("znver1", zen(2048, 5, 192)),
      amd("znver2", with_memory_renaming(zen(4096, 5, 224))),
      amd("znver3", zen3(4096, 256)),
      amd("znver4", zen3(6912, 320)),
  };
}

}  // namespace cyclecast::tables
