// The start for every core that is not one of Intel's performance cores.
#pragma once

#include "tables/core.h"

namespace cyclecast::tables {

/// Gives the core no op cache and no fusion, decoders that are alike, and addresses that never
/// split a micro-op.
inline void make_plain(Core& core, const Source& source, float width, float window) {
  core.set(source, {{&P::decode_width, width}, {&P::rename_width, width}, {&P::window, window}});
  // No window of bytes holds over 16 instructions, so the predecoder is no limit.
  core.set(estimate, {{&P::op_cache_width, width},
                      {&P::op_cache_size, 0},
                      {&P::predecode_width, 16},
                      {&P::length_prefix_stall, 0},
                      {&P::one_complex_decoder, 0},
                      {&P::fuses_compares, 0},
                      {&P::fuses_counts, 0},
                      {&P::indexed_three_operand_slots, 0},
                      {&P::stack_sync_slots, 0},
                      {&P::shifts_read_flags, 0},
                      {&P::taken_branch, 2},
                      {&P::retire_width, width}});
  core.set_forwarding(estimate, 5, 7, 16);
  core.set(estimate, {{&P::l1_kilobytes, 32},
                      {&P::l2_kilobytes, 1024},
                      {&P::l2_latency, 17},
                      {&P::memory_latency, 250},
                      {&P::tlb_entries, 32},
                      {&P::l2_tlb_entries, 512},
                      {&P::l2_tlb_latency, 7},
                      {&P::page_walk_latency, 30}});
}

}  // namespace cyclecast::tables
