#include "timing/run/program.h"

#include <algorithm>
#include <cstring>

#include "timing/prepare/layout.h"
#include "timing/run/address_space.h"
#include "timing/run/calling_loop.h"
#include "timing/run/entry.h"

namespace cyclecast::timing {
namespace {

constexpr std::array<std::uint8_t, 3> lfence = {0x0f, 0xae, 0xe8};
constexpr std::array<std::uint8_t, 6> jump_through_next_word = {0xff, 0x25};

template <class Value>
std::uint8_t* put(std::uint8_t* place, const Value& value) {
  std::memcpy(place, static_cast<const void*>(&value), sizeof value);
  return place + sizeof value;
}

/// `end` is where a copy of the step ends.
void aim_at_target(const Step& step, std::uint8_t* end) {
  const auto& raw = step.decoded.info.raw;
  const std::size_t field = raw.disp.size ? raw.disp.offset : raw.imm[0].offset;
  put(end - step.bytes.size() + field,
      static_cast<std::int32_t>(step.target - reinterpret_cast<std::uintptr_t>(end)));
}

}  // namespace

Program::Program(const Plan& plan, const Registers& registers, std::size_t copies,
                 std::span<const Bytes> extras) {
  const bool switches_stacks = plan.calls && plan.calls->has_own_stack;
  Bytes copy = switches_stacks ? set_register(rsp, registers.gprs[rsp]) : Bytes();
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    if (!extras.empty()) append(copy, extras[index]);
    if (switches_stacks && index + 1 == plan.steps.size())
      append(copy, set_register(rsp, layout::return_address));
    append(copy, plan.steps[index].bytes);
    step_ends_.push_back(copy.size());
  }
  if (plan.counter) copies = 1;
  if (plan.counter && !plan.calls) {
    append(copy, closing_jump(copy.size()));
    step_ends_.back() = copy.size();
  }
  body_size_ = copies * copy.size();
  std::uint8_t* place =
      plan.calls ? frame_function(plan, registers, body_size_) : frame(body_size_);
  body_ = reinterpret_cast<std::uintptr_t>(place);
  for (; copies > 0; --copies, place += copy.size()) {
    std::ranges::copy(copy, place);
    for (std::size_t index = 0; index < plan.steps.size(); ++index)
      if (plan.steps[index].target) aim_at_target(plan.steps[index], place + step_ends_[index]);
  }
}

std::uint8_t* Program::frame(std::size_t size, std::size_t spare) {
  entry_ = allocate_code(layout::line + size + layout::line + spare) + layout::line - lfence.size();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::uint8_t* inside = put(reinterpret_cast<std::uint8_t*>(entry_), lfence);
  put(put(put(inside + size, lfence), jump_through_next_word), &cyclecast_leave);
  return inside;
}

std::uint8_t* Program::frame_function(const Plan& plan, const Registers& registers,
                                      std::size_t size) {
  const Bytes loop = calling_loop(plan, registers, layout::line);
  std::uint8_t* start = frame(loop.size(), size);
  if (plan.calls->has_own_stack) {
    const Bytes move = set_register(rsp, layout::return_address + 8);
    entry_ -= move.size();
    std::ranges::copy(move, start - lfence.size() - move.size());
  }
  return std::ranges::copy(loop, start).out + layout::line;
}

std::optional<std::size_t> Program::step_at(std::uintptr_t address) const {
  if (address - body_ >= body_size_ || step_ends_.empty()) return std::nullopt;
  return std::ranges::upper_bound(step_ends_, (address - body_) % step_ends_.back()) -
         step_ends_.begin();
}

}  // namespace cyclecast::timing
