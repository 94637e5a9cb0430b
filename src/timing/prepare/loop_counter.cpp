// The harness decides how often a loop runs, but the loop should keep its number of micro-ops.
// One that ends in `add i, step; jcc` keeps that and only gets a new start value. One that ends in
// `cmp; jcc` on registers has the comparison swapped for a count on a free register. Any other
// gets the count added, where it fuses with the jump.
#include "timing/prepare/loop_counter.h"

#include <algorithm>
#include <bit>

#include "timing/prepare/layout.h"
#include "timing/prepare/roles.h"

namespace cyclecast::timing {
namespace {

std::optional<Counter> own_counter(const Plan& plan) {
  const x86::Decoded& last = plan.steps.back().decoded;
  const std::optional<std::int64_t> step = constant_step(last);
  if (!step || *step == 0 || std::abs(*step) > 256 || last.info.mnemonic == ZYDIS_MNEMONIC_LEA)
    return std::nullopt;
  const int number = *gpr_number(last.storage[0]);
  const auto writes_it = [&](const Step& other) {
    return gpr_use(other.decoded).written >> number & 1;
  };
  if (std::ranges::count_if(plan.steps, writes_it) > 1) return std::nullopt;
  const Role role = find_roles(plan).of_gpr[number];
  // Counting up to zero, a 32-bit index would not be negative but huge.
  if (role.pointer || (role.offset && *step > 0 && last.info.operand_width < 64))
    return std::nullopt;
  return Counter{number, *step, true};
}

bool compares_registers(const x86::Decoded& decoded) {
  const ZydisMnemonic mnemonic = decoded.info.mnemonic;
  return (mnemonic == ZYDIS_MNEMONIC_CMP || mnemonic == ZYDIS_MNEMONIC_TEST) &&
         decoded.storage[0].type != ZYDIS_OPERAND_TYPE_MEMORY &&
         decoded.storage[1].type != ZYDIS_OPERAND_TYPE_MEMORY;
}

}  // namespace

void add_loop_counter(Plan& plan) {
  if (!plan.steps.empty()) plan.counter = own_counter(plan);
  if (plan.counter) return;
  const bool swapped = !plan.steps.empty() && compares_registers(plan.steps.back().decoded);
  if (swapped)
    plan.steps.pop_back();
  else
    plan.note(Change::added_counter);

  unsigned used = 0;
  for (const Step& step : plan.steps) used |= gpr_use(step.decoded).named;
  const int free = std::countr_one(used);
  plan.counter = Counter{free < gpr_count ? std::optional(free) : std::nullopt, -1};
  if (!plan.counter->gpr) plan.note(Change::added_counter);
  const ZydisEncoderOperand count =
      plan.counter->gpr ? register_operand(gpr(free))
                        : memory_operand(ZYDIS_REGISTER_NONE, layout::loop_count, 8);
  // The carry flag is overwritten if the comparison did so, and is otherwise left alone.
  plan.steps.emplace_back(swapped ? encode(ZYDIS_MNEMONIC_SUB, {count, immediate_operand(1)})
                                  : encode(ZYDIS_MNEMONIC_DEC, {count}),
                          0);
}

}  // namespace cyclecast::timing
