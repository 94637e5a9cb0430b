// A setting is the value that the first iteration starts with. Setting it again for each iteration
// would cut the block's chains of dependences. The one exception is the count of a `rep` string
// instruction: it ends as zero, so that every later iteration would do nothing. Every call of a
// function gets the value, as it gets all its arguments.
#include "timing/prepare/apply_settings.h"

namespace cyclecast::timing {
namespace {

bool is_repeated_string(const Step& step) {
  return step.decoded.info.attributes &
         (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
}

}  // namespace

void apply_settings(std::span<const Setting> settings, Plan& plan, Registers& registers) {
  unsigned written_by_strings = 0;
  unsigned written_by_others = 0;
  for (const Step& step : plan.steps)
    (is_repeated_string(step) ? written_by_strings : written_by_others) |=
        gpr_use(step.decoded).written;

  for (const auto& [number, value, is_line_offset] : settings) {
    std::uint64_t& content = registers.gprs[number];
    content = is_line_offset ? content - content % cache_line + value : value;
    plan.set_by_user.set(number);
    if (plan.counter && plan.counter->gpr == number) {
      if (plan.counter->is_the_blocks_own) plan.note(Change::setting_ignored);
    } else if (!is_line_offset && !plan.calls && written_by_others >> number & 1) {
      plan.note(Change::setting_overwritten);
    }
  }

  const unsigned restored = written_by_strings & ~written_by_others;
  if (plan.calls || !plan.set_by_user[rcx] || !(restored >> rcx & 1)) return;
  plan.note(Change::string_restarted);
  for (const int number : {rcx, rsi, rdi}) {
    if (!(restored >> number & 1)) continue;
    const Bytes move = encode(ZYDIS_MNEMONIC_MOV, {register_operand(gpr(number)),
                                                   immediate_operand(registers.gprs[number])});
    plan.steps.emplace(plan.steps.begin(), move, 0);
  }
}

}  // namespace cyclecast::timing
