#include "versions/rewrite.h"

#include <algorithm>

#include "timing/encoding.h"
#include "versions/substitute.h"

namespace cyclecast::bench {
namespace {

std::optional<Step> encode_step(const ZydisEncoderRequest& request) {
  return make_step(timing::encode(request));
}

const ZydisDecodedOperand* memory_access(const Step& step) {
  for (const ZydisDecodedOperand& operand : step.decoded.operands())
    if (timing::accesses_memory(step.decoded, operand)) return &operand;
  return nullptr;
}

bool may_conflict_in_memory(const Step& one, const Step& other) {
  const ZydisDecodedOperand* a = memory_access(one);
  const ZydisDecodedOperand* b = memory_access(other);
  // A change of the stack pointer decides which of the stack is safe to use.
  if ((a && other.written[stack_pointer_place]) || (b && one.written[stack_pointer_place]))
    return true;
  if (!a || !b || !(timing::is_written(*a) || timing::is_written(*b))) return false;
  if (a->mem.base != b->mem.base || a->mem.index != ZYDIS_REGISTER_NONE ||
      b->mem.index != ZYDIS_REGISTER_NONE)
    return true;
  return a->mem.disp.value < b->mem.disp.value + b->size / 8 &&
         b->mem.disp.value < a->mem.disp.value + a->size / 8;
}

/// Moves the step up to 24 places earlier, for as long as nothing depends on the order.
void reorder(Function& function, std::size_t at, std::mt19937& random) {
  Places live = live_after(function)[at];
  for (std::size_t moves = 1 + random() % 24; moves > 0 && at > 0; --moves, --at) {
    Step& first = function.steps[at - 1];
    Step& second = function.steps[at];
    const Places conflicts = (first.written & second.read) | (first.read & second.written) |
                             (first.written & second.written & live);
    if (conflicts.any() || may_conflict_in_memory(first, second)) return;
    live = (live & ~first.written) | first.read;
    std::swap(first, second);
  }
}

bool is_high_byte(ZydisRegister reg) {
  return reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH;
}

std::optional<Step> renamed(const Step& step, int from, int to) {
  if (!step.read[from] && !step.written[from]) return step;
  ZydisEncoderRequest request = timing::request_for(step.decoded);
  for (ZydisEncoderOperand& operand : std::span(request.operands, request.operand_count))
    for (ZydisRegister* reg : {&operand.reg.value, &operand.mem.base, &operand.mem.index})
      if (place_of(*reg) == from && !is_high_byte(*reg)) *reg = register_at(to, *reg);
  std::optional<Step> result = encode_step(request);
  const bool still_uses_old = result && (result->read[from] || result->written[from]);
  return still_uses_old ? std::nullopt : result;
}

/// Returns a place that the step names and writes, other than the stack pointer, or -1.
int result_place(const Step& step) {
  const ZydisDecodedOperand& target = step.decoded.operands()[0];
  if (step.decoded.info.operand_count_visible == 0 || target.type != ZYDIS_OPERAND_TYPE_REGISTER ||
      !timing::is_written(target))
    return -1;
  const int place = place_of(target.reg.value);
  return place == stack_pointer_place || place >= first_mask_place ? -1 : place;
}

/// Keeps the value that the step makes in another register, from there to its last use.
void rename(Function& function, std::size_t at, std::mt19937& random) {
  const int from = result_place(function.steps[at]);
  if (from < 0 || function.steps[at].read[from]) return;
  const int to = (from < first_vector_place ? 0 : first_vector_place) + random() % 16;
  const std::vector<Places> live = live_after(function);
  std::vector<Step> steps;
  for (std::size_t i = at; i == at || live[i - 1][from]; ++i) {
    const Step& old = function.steps[i];
    if (i + 1 == live.size() || (live[i] | old.read | old.written)[to]) return;
    const std::optional<Step> step = renamed(old, from, to);
    if (!step) return;
    steps.push_back(*step);
  }
  std::ranges::copy(steps, function.steps.begin() + at);
}

void substitute(Function& function, std::size_t at, std::mt19937& random) {
  const std::vector<Requests> choices = substitutes(function.steps[at], live_after(function)[at]);
  if (choices.empty()) return;
  std::vector<Step> steps;
  for (const ZydisEncoderRequest& request : choices[random() % choices.size()]) {
    const std::optional<Step> step = encode_step(request);
    if (!step) return;
    steps.push_back(*step);
  }
  function.steps.insert(function.steps.erase(function.steps.begin() + at), steps.begin(),
                        steps.end());
}

/// Returns whether `store` may fill its slot after step `at`, and find it unchanged at step `use`.
bool is_slot_free(std::span<const Step> steps, std::size_t at, std::size_t use, const Step& store) {
  const auto copies_stack_pointer = [](const Step& step) {
    return step.read[stack_pointer_place] && !step.written[stack_pointer_place] &&
           !memory_access(step);
  };
  if (std::ranges::any_of(steps, copies_stack_pointer)) return false;
  const ZydisDecodedOperand* slot = memory_access(store);
  for (std::size_t i = at + 1; slot && i < steps.size(); ++i) {
    if (i < use && steps[i].written[stack_pointer_place]) return false;
    const ZydisDecodedOperand* access = memory_access(steps[i]);
    if (access && access->mem.base == ZYDIS_REGISTER_RSP && may_conflict_in_memory(steps[i], store))
      return i >= use && !timing::is_read(*access) && access->size >= slot->size &&
             access->mem.disp.value == slot->mem.disp.value;
  }
  return true;
}

/// Stores the step's result in the red zone, and loads it again before its next use. A general
/// register of a function without vectors may go to a vector register instead.
void spill(Function& function, std::size_t at, std::mt19937& random) {
  std::vector<Step>& steps = function.steps;
  const int place = result_place(steps[at]);
  if (place < 0) return;
  const auto use = std::find_if(steps.begin() + at + 1, steps.end(), [&](const Step& step) {
    return (step.read | step.written)[place];
  });
  if (use == steps.end() || !use->read[place]) return;

  Places used;
  for (const Step& step : steps) used |= step.read | step.written;
  const bool is_vector = place >= first_vector_place;
  const ZydisRegister reg =
      is_vector ? steps[at].decoded.operands()[0].reg.value : timing::gpr(place);
  const int size = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg) / 8;
  // The return address leaves the stack pointer 8 bytes below a cache line.
  const int pushed = 8 * std::ranges::count(steps, ZYDIS_MNEMONIC_PUSH, [](const Step& step) {
                       return step.decoded.info.mnemonic;
                     });
  const int offset =
      -128 + (8 + pushed) % size + size * static_cast<int>(random() % (size < 64 ? 96 / size : 1));
  ZydisEncoderOperand slot = timing::memory_operand(ZYDIS_REGISTER_RSP, offset, size);
  const bool is_legacy = steps[at].decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
  ZydisMnemonic move = !is_vector  ? ZYDIS_MNEMONIC_MOV
                       : is_legacy ? ZYDIS_MNEMONIC_MOVUPS
                                   : ZYDIS_MNEMONIC_VMOVUPS;
  const int vector = first_vector_place + static_cast<int>(random() % 32);
  if (!is_vector && vector < first_vector_place + 16 && !used[vector] &&
      !used[first_vector_place]) {
    slot = timing::register_operand(register_at(vector, ZYDIS_REGISTER_XMM0));
    move = ZYDIS_MNEMONIC_MOVQ;
  }
  const ZydisEncoderOperand value = timing::register_operand(reg);
  const std::optional<Step> store = encode_step(timing::request_for(move, {slot, value}));
  const std::optional<Step> load = encode_step(timing::request_for(move, {value, slot}));
  if (!store || !load || !is_slot_free(steps, at, use - steps.begin(), *store)) return;
  steps.insert(use, *load);
  steps.insert(steps.begin() + at + 1, *store);
}

}  // namespace

const std::array<Rewrite, 4> rewrites = {
    {{"order", reorder}, {"registers", rename}, {"instructions", substitute}, {"spills", spill}}};

}  // namespace cyclecast::bench
