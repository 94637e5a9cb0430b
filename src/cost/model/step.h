// One instruction with its cost on one CPU. A model keeps a step for each row of costs, so that
// starting one takes a single copy.
#pragma once

#include "cost/model/form_cost.h"
#include "x86/instruction.h"

namespace cyclecast::cost {

/// Forms that cost the same share a row. Row 0 stands for no cost at all.
using CostRow = std::uint16_t;

/// An instruction of more micro-ops than this comes from microcode.
inline constexpr float most_decoded_micro_ops = 4;

/// Facts about a row that are collected over a whole block, as bits.
enum RowFlag : std::uint8_t {
  is_guessed = 1 << 0,
  is_microcoded = 1 << 1,
};

struct Step {
  x86::Operands operands;
  x86::Location forwarded_from;  ///< The store that its load reads, or `none`.
  x86::Location store;           ///< Its store, or `sink`.
  Domain domain;
  CostRow port_row;          ///< 0 if it needs no port.
  CostRow extra_row;         ///< The row of its ExtraWork, or 0.
  std::uint8_t stores_back;  ///< 1 if its load reads the latest store, and 0 if it reads none.
  bool fails_to_forward;
  bool is_fused;              ///< It is one micro-op with the instruction after it.
  bool changes_vector_state;  ///< It makes the core save or restore the upper halves.
  float extra_share;          ///< The share of the iterations in which it has its extra work.
  float forwarding_latency;
  float slots;      ///< Its micro-ops, with those that only appear at rename.
  float micro_ops;  ///< As decoded.
  float latency;
  float destination_latency;
  float second_result_latency;
  float load_latency;  ///< `never` if it has no load.
  std::array<float, 4> source_delays;
};

/// What the fast model reads of a row, in one place.
struct PackedRow {
  Step step;  ///< Without its operands, and with a load.
  std::uint8_t flags;
  bool awaits_destination;
  Idiom idiom;
};

inline PackedRow pack(const FormCost& cost, CostRow row) noexcept {
  return {{.forwarded_from = x86::location::none,
           .store = x86::location::sink,
           .domain = cost.domain,
           .port_row = row,
           .extra_share = 1,
           .slots = cost.micro_ops,
           .micro_ops = cost.micro_ops,
           .latency = cost.latency,
           .destination_latency = cost.destination_latency,
           .second_result_latency = cost.second_result_latency,
           .load_latency = cost.load_latency,
           .source_delays = cost.source_delays},
          static_cast<std::uint8_t>((cost.is_placeholder ? is_guessed : 0) |
                                    (cost.micro_ops > most_decoded_micro_ops ? is_microcoded : 0)),
          cost.destination_latency >= 0,
          cost.idiom};
}

}  // namespace cyclecast::cost
