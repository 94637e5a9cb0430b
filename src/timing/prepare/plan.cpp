// Jumps are pointed at the next instruction, calls at a function that only returns, RIP-relative
// operands at data, and fs at a segment that the worker does not need for itself.
#include "timing/prepare/plan.h"

#include <algorithm>
#include <map>

#include "support/error.h"
#include "timing/prepare/calls.h"
#include "timing/prepare/layout.h"
#include "timing/prepare/loop_counter.h"
#include "timing/prepare/x87_stack.h"
#include "timing/refusals.h"
#include "x86/host.h"

namespace cyclecast::timing {
namespace {

constexpr std::size_t largest_block = 65536;

bool is_jump(const ZydisDecodedInstruction& info) {
  return info.meta.category == ZYDIS_CATEGORY_COND_BR ||
         info.meta.category == ZYDIS_CATEGORY_UNCOND_BR;
}

/// Returns the offset in the block that a direct jump leads to.
std::optional<std::int64_t> jump_target(const ZydisDecodedInstruction& info, std::size_t offset) {
  if (!is_jump(info) || !info.raw.imm[0].is_relative) return std::nullopt;
  return static_cast<std::int64_t>(offset + info.length) + info.raw.imm[0].value.s;
}

/// In a loop, the jumps of the path that was assumed may still hold their old distances.
bool never_ends(const Step& step, bool in_loop) {
  const auto target = jump_target(step.decoded.info, step.offset);
  if (!target || step.decoded.info.mnemonic != ZYDIS_MNEMONIC_JMP) return false;
  const auto here = static_cast<std::int64_t>(step.offset);
  return *target == here || (!in_loop && *target >= 0 && *target < here);
}

void confine_control_flow(Step& step, Plan& plan) {
  const ZydisDecodedInstruction& info = step.decoded.info;
  if (info.meta.category == ZYDIS_CATEGORY_CALL) {
    step.replace({0xe8, 0, 0, 0, 0});
    step.target = layout::code;
    plan.note(Change::call);
  } else if (jump_target(info, step.offset)) {
    std::fill(step.bytes.begin() + info.raw.imm[0].offset, step.bytes.end(), 0);
    const bool tests_flags = (info.opcode & 0xf0) == 0x70 || (info.opcode & 0xf0) == 0x80;
    // The opposite condition is tried first, then overflow, which is seldom set, then no overflow.
    if (tests_flags) step.other_conditions = {{1, 0, std::uint8_t((info.opcode & 15) ^ 1)}};
  } else if (is_jump(info) || info.meta.category == ZYDIS_CATEGORY_RET) {
    step.replace({0xeb, 0});
    plan.note(Change::leaving_jump);
  }
}

/// Each distinct RIP-relative address gets a cache line of its own.
void redirect_data(Step& step, std::map<std::int64_t, std::uintptr_t>& globals) {
  const ZydisDecodedInstruction& info = step.decoded.info;
  constexpr std::uint8_t fs_prefix = 0x64;
  constexpr std::uint8_t gs_prefix = 0x65;
  std::replace(step.bytes.begin(), step.bytes.begin() + info.raw.prefix_count, fs_prefix,
               gs_prefix);
  for (const ZydisDecodedOperand& operand : step.decoded.visible_operands()) {
    if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY ||
        ZydisRegisterGetClass(operand.mem.base) != ZYDIS_REGCLASS_IP)
      continue;
    const auto address = static_cast<std::int64_t>(step.offset + info.length) + info.raw.disp.value;
    step.target =
        globals.emplace(address, layout::globals + layout::line * globals.size()).first->second;
  }
}

}  // namespace

Step::Step(ByteView code, std::size_t block_offset) : offset(block_offset) {
  const ZyanStatus status = x86::decode_full(code, decoded);
  if (status == ZYDIS_STATUS_NO_MORE_DATA) fail("the instruction at byte {} is cut off", offset);
  if (ZYAN_FAILED(status)) fail("no x86-64 instruction starts at byte {}", offset);
  bytes.assign(code.begin(), code.begin() + decoded.info.length);
}

std::string Step::name() const {
  return fmt::format("`{}` at byte {}", x86::disassemble(bytes, offset), offset);
}

bool Plan::has_wide_vectors() const {
  return std::ranges::any_of(
      steps, [](const Step& step) { return step.decoded.info.avx.vector_length > 128; });
}

Mode mode_of(ByteView block) {
  ZydisDecodedInstruction info;
  for (std::size_t offset = 0; offset < block.size(); offset += info.length) {
    if (ZYAN_FAILED(x86::decode_without_operands(block.subspan(offset), info))) break;
    if (offset + info.length < block.size()) continue;
    if (jump_target(info, offset) == 0) return Mode::loop;
    if (info.mnemonic == ZYDIS_MNEMONIC_RET) return Mode::call;
  }
  return Mode::unrolled;
}

Plan make_plan(ByteView block) {
  if (block.empty()) fail("the block has no instructions");
  if (block.size() > largest_block)
    fail("the block has {} bytes, and at most {} can be timed", block.size(), largest_block);
  const Mode mode = mode_of(block);
  const bool loop = mode == Mode::loop;
  Plan plan;
  std::map<std::int64_t, std::uintptr_t> globals;
  for (std::size_t offset = 0; offset < block.size();) {
    Step& step = plan.steps.emplace_back(block.subspan(offset), offset);
    offset += step.bytes.size();
    if (const std::string reason = refusal(step.decoded, x86::host().features); !reason.empty())
      fail("{} {}", step.name(), reason);
    if (never_ends(step, loop)) fail("{} makes an endless loop", step.name());
    if (mode == Mode::call && offset == block.size()) break;
    confine_control_flow(step, plan);
    redirect_data(step, globals);
  }
  if (mode != Mode::unrolled) plan.steps.pop_back();
  balance_x87_stack(plan);
  if (loop) add_loop_counter(plan);
  if (mode == Mode::call) {
    plan.steps.emplace_back(Bytes{0xc3}, block.size() - 1);
    plan_calls(plan);
  }
  return plan;
}

std::vector<std::string> describe(Changes changes) {
  static constexpr std::array<const char*, Changes().size()> sentences = {
      "Each call was timed with a function that returns at once.",
      "Each early return or indirect jump was timed as a jump to the next instruction.",
      "A conditional jump that could not be kept from being taken was timed as a nop.",
      "The harness added a counter to end the loop, which may cost one micro-op.",
      "The harness added pushes or pops to keep the x87 stack level.",
      "An aligned move met an unaligned address, and was timed as an unaligned move.",
      "Strides were shortened to keep the data in the L1 cache.",
      "The data could not be kept in the L1 cache, so the figure may include misses.",
      "A register that was set counts the loop's trips, so the harness chose its value instead.",
      "The block changes a register that was set, so only the first iteration has its value.",
      "The harness added moves that give each iteration's `rep` instruction the same operands.",
      "The code does not leave the stack as it found it, so the harness added two moves to `rsp`.",
      "A gather's or a scatter's indices led outside memory, so the harness added a shift of "
      "them."};
  std::vector<std::string> notes;
  for (std::size_t change = 0; change < changes.size(); ++change)
    if (changes[change]) notes.emplace_back(sentences[change]);
  return notes;
}

}  // namespace cyclecast::timing
