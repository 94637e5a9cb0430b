// Follows each value that enters the block, in a register or through a load, to where it is used.
// A value remembers the one source that it is "this plus something" of, and all the others that
// went into it. In an address, the first must be a pointer and the others had better be small.
// Two passes over the block find the uses that cross from one iteration to the next. Calls
// have none of those.
#include "timing/prepare/roles.h"

namespace cyclecast::timing {
namespace {

/// There is a bit for each register, and then one for each load. Loads past the last bit are not
/// followed.
using Sources = std::bitset<256>;

struct Value {
  Sources all() const { return anchors | others; }

  Sources anchors;  ///< The value is one of these plus something. A cmov leaves several.
  Sources others;
};

Value sum(const Value& left, const Value& right) {
  if (left.anchors.any()) return {left.anchors, left.others | right.all()};
  return {right.anchors, left.others | right.others};
}

class Tracer {
 public:
  Tracer() {
    for (int number = 0; number < gpr_count; ++number) gprs_[number].anchors.set(number);
  }

  void trace(const x86::Decoded& decoded, std::size_t step) {
    loaded_ = {};
    if (gpr_count + step < loaded_.size()) loaded_.set(gpr_count + step);
    note_uses(decoded);
    const Value result = result_of(decoded);
    for (const ZydisDecodedOperand& operand : decoded.operands()) {
      const std::optional<int> number = gpr_number(operand);
      if (number && is_written(operand) && !is_stepped_pointer(decoded, operand))
        gprs_[*number] = result;
    }
    if (decoded.info.mnemonic == ZYDIS_MNEMONIC_LEAVE) gprs_[rbp] = {loaded_};
  }

  Role role(std::size_t source) const {
    if (source >= pointers_.size()) return {};
    return {pointers_[source], offsets_[source], counts_[source], high_dividends_[source]};
  }

 private:
  /// A push steps the stack pointer, and a string instruction steps rsi and rdi.
  static bool is_stepped_pointer(const x86::Decoded& decoded, const ZydisDecodedOperand& operand) {
    const int number = *gpr_number(operand);
    const bool string = decoded.info.meta.category == ZYDIS_CATEGORY_STRINGOP;
    return operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
           (number == rsp || (string && (number == rsi || number == rdi)));
  }

  Value value_of(ZydisRegister reg) const {
    const std::optional<int> number = gpr_number(reg);
    return number ? gprs_[*number] : Value{};
  }

  Value address_of(const ZydisDecodedOperandMem& address) const {
    Value index = value_of(address.index);
    if (address.scale > 1) index = {{}, index.all()};
    return sum(value_of(address.base), index);
  }

  Value value_of(const ZydisDecodedOperand& operand) const {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) return value_of(operand.reg.value);
    if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY) return {};
    if (operand.mem.type == ZYDIS_MEMOP_TYPE_AGEN) return address_of(operand.mem);
    return operand.size == 64 ? Value{loaded_} : Value{{}, loaded_};
  }

  void note_access(const ZydisDecodedOperandMem& memory) {
    const Value address = address_of(memory);
    const bool has_fixed_base = memory.disp.value >= 0x10000 ||
                                memory.segment == ZYDIS_REGISTER_FS ||
                                memory.segment == ZYDIS_REGISTER_GS;
    pointers_ |= address.anchors;
    // If nothing else moves the address out of the null page, its parts must be large.
    (address.anchors.any() || has_fixed_base ? offsets_ : pointers_) |= address.others;
  }

  void note_uses(const x86::Decoded& decoded) {
    for (const ZydisDecodedOperand& operand : decoded.operands()) {
      if (accesses_memory(decoded, operand)) note_access(operand.mem);
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && operand.reg.value == ZYDIS_REGISTER_CL &&
          operand.visibility == ZYDIS_OPERAND_VISIBILITY_IMPLICIT)
        counts_ |= gprs_[rcx].all();
    }
    if (decoded.info.meta.category == ZYDIS_CATEGORY_STRINGOP) offsets_ |= gprs_[rcx].all();
    // With a register for the bit number, bt, bts, btr and btc reach beyond their memory operand.
    if (decoded.info.meta.category == ZYDIS_CATEGORY_BITBYTE &&
        decoded.storage[0].type == ZYDIS_OPERAND_TYPE_MEMORY)
      offsets_ |= value_of(decoded.storage[1]).all();
    if (is_division(decoded)) {
      counts_ |= value_of(decoded.storage[0]).all();
      high_dividends_ |= gprs_[decoded.info.operand_width == 8 ? rax : rdx].anchors;
    }
  }

  Value result_of(const x86::Decoded& decoded) const {
    Value mixed;
    for (const ZydisDecodedOperand& operand : decoded.operands())
      if (is_read(operand)) mixed.others |= value_of(operand).all();
    if (decoded.info.mnemonic == ZYDIS_MNEMONIC_POP) return {loaded_};
    if (decoded.info.operand_count_visible == 0 || decoded.info.operand_width < 32) return mixed;

    const Value first = value_of(decoded.storage[0]);
    if (constant_step(decoded)) return first;
    if (decoded.info.operand_count_visible != 2) return mixed;
    const Value second = value_of(decoded.storage[1]);
    if (decoded.info.meta.category == ZYDIS_CATEGORY_CMOV)
      return {first.anchors | second.anchors, first.others | second.others};
    const bool same = gpr_number(decoded.storage[0]) == gpr_number(decoded.storage[1]);
    switch (decoded.info.mnemonic) {
      case ZYDIS_MNEMONIC_MOV:
      case ZYDIS_MNEMONIC_LEA: return second;
      case ZYDIS_MNEMONIC_ADD: return same ? mixed : sum(first, second);
      case ZYDIS_MNEMONIC_XOR: return same ? Value{} : mixed;
      case ZYDIS_MNEMONIC_SUB: return same ? Value{} : sum(first, {{}, second.all()});
      case ZYDIS_MNEMONIC_AND: {  // A negative mask only aligns a pointer.
        const ZydisDecodedOperand& mask = decoded.storage[1];
        return mask.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && mask.imm.value.s < 0 ? first : mixed;
      }
      default: return mixed;
    }
  }

  std::array<Value, gpr_count> gprs_;
  Sources loaded_;
  Sources pointers_;
  Sources offsets_;
  Sources counts_;
  Sources high_dividends_;
};

}  // namespace

Roles find_roles(const Plan& plan) {
  const std::vector<Step>& steps = plan.steps;
  Tracer tracer;
  for (int pass = 0; pass < (plan.calls ? 1 : 2); ++pass)
    for (std::size_t step = 0; step < steps.size(); ++step) tracer.trace(steps[step].decoded, step);
  Roles roles;
  for (int number = 0; number < gpr_count; ++number) roles.of_gpr[number] = tracer.role(number);
  for (std::size_t step = 0; step < steps.size(); ++step)
    roles.of_load.push_back(tracer.role(gpr_count + step));
  return roles;
}

}  // namespace cyclecast::timing
