// Follows the general registers through the function, each as "some unknown plus a constant". The
// first 16 unknowns are the registers' values at the call. That shows which registers are
// arguments, which are handed back unchanged, whether the return finds its address, and which
// arguments point to memory that is both read and written.
#include "timing/prepare/calls.h"

#include <algorithm>
#include <map>

#include "timing/prepare/layout.h"

namespace cyclecast::timing {
namespace {

struct Symbolic {
  auto operator<=>(const Symbolic&) const = default;

  int unknown;
  std::int64_t offset = 0;
};

/// These are rbx, rsp, rbp and r12 to r15.
constexpr std::bitset<gpr_count> callee_saved = 0xf038;
/// Only xmm0 to xmm7 carry arguments.
constexpr int vector_argument_count = 8;
/// Data sets further apart than this would not stay in L1 together.
constexpr std::int64_t largest_data_set = 2048;

/// Says whether the instruction reads this register only by a false dependence, or not at all, as
/// `xor eax, eax` does. Such a register is no argument.
bool ignores_value(const x86::Decoded& decoded, const ZydisDecodedOperand& operand) {
  const std::string_view name = decoded.mnemonic();
  const auto has_any = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts,
                               [&](std::string_view part) { return name.find(part) != name.npos; });
  };
  const std::span operands = decoded.visible_operands();
  if (has_any({"ternlog"})) return std::uint8_t(operands.back().imm.value.u + 1) <= 1;
  // A scalar operation copies the upper lanes from an operand before its last register.
  if (has_any({"cvts", "cvtusi", "sqrts", "rounds", "rndscales", "rcps"}))
    return operand.id + (operands.back().type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? 2U : 1U) <
           operands.size();
  if (!has_any({"xor", "pcmpeq", "psub"}) && name != "sub" && name != "sbb") return false;
  const std::span sources = operands.last(2);
  return sources[0].type == ZYDIS_OPERAND_TYPE_REGISTER && sources[1].type == sources[0].type &&
         sources[0].reg.value == sources[1].reg.value;
}

class CallTracer {
 public:
  explicit CallTracer(std::span<const Step> body) {
    for (int number = 0; number < gpr_count; ++number) gprs_[number] = {number};
    for (const Step& step : body) {
      note_accesses(step.decoded);
      note_inputs(step.decoded);
      execute(step.decoded);
    }
  }

  bool is_input(int number) const { return inputs_[number]; }
  bool is_preserved(int number) const { return gprs_[number] == Symbolic{number}; }
  bool finds_return_address() const { return is_preserved(rsp) && !overwrites_return_address_; }
  std::bitset<vector_argument_count> overwritten_vector_inputs() const {
    return vector_inputs_ & vectors_written_;
  }
  /// Returns the bytes that the function spans around this argument, if it updates them in place.
  std::int64_t updated_bytes(int number) const {
    const Region& region = regions_[number];
    return region.is_read && region.is_written ? region.end - region.start : 0;
  }

 private:
  struct Region {
    bool is_read = false;
    bool is_written = false;
    std::int64_t start = 0;
    std::int64_t end = 0;
  };

  Symbolic fresh() { return {next_unknown_++}; }

  Symbolic address_of(const ZydisDecodedOperandMem& memory) {
    const std::optional<int> base = gpr_number(memory.base);
    if (!base || memory.index != ZYDIS_REGISTER_NONE) return fresh();
    return {gprs_[*base].unknown, gprs_[*base].offset + memory.disp.value};
  }

  Symbolic load(Symbolic address) {
    const auto found = words_.find(address);
    return found == words_.end() ? fresh() : found->second;
  }

  Symbolic value_of(const ZydisDecodedOperand& operand) {
    if (operand.size != 64) return fresh();
    if (const std::optional<int> number = gpr_number(operand)) return gprs_[*number];
    return operand.type == ZYDIS_OPERAND_TYPE_MEMORY ? load(address_of(operand.mem)) : fresh();
  }

  void store(Symbolic address, std::int64_t size, Symbolic value) {
    words_.erase(words_.upper_bound({address.unknown, address.offset - 8}),
                 words_.lower_bound({address.unknown, address.offset + size}));
    words_[address] = value;
    overwrites_return_address_ |=
        address.unknown == rsp && address.offset < 8 && address.offset + size > 0;
  }

  void note_accesses(const x86::Decoded& decoded) {
    for (const ZydisDecodedOperand& operand : decoded.operands()) {
      if (!accesses_memory(decoded, operand)) continue;
      const std::optional<int> base = gpr_number(operand.mem.base);
      if (!base || gprs_[*base].unknown >= gpr_count) continue;
      Region& region = regions_[gprs_[*base].unknown];
      const std::int64_t start = gprs_[*base].offset + operand.mem.disp.value;
      region = {region.is_read || is_read(operand), region.is_written || is_written(operand),
                std::min(region.start, start), std::max(region.end, start + operand.size / 8)};
    }
  }

  void note_inputs(const x86::Decoded& decoded) {
    const bool is_save = decoded.info.mnemonic == ZYDIS_MNEMONIC_PUSH ||
                         (decoded.info.mnemonic == ZYDIS_MNEMONIC_MOV &&
                          decoded.storage[0].type == ZYDIS_OPERAND_TYPE_MEMORY);
    const auto note_read = [&](ZydisRegister reg, bool only_saved) {
      const std::optional<int> number = gpr_number(reg);
      if (number && is_preserved(*number) && !(only_saved && callee_saved[*number]))
        inputs_.set(*number);
      if (const auto vector = vector_argument(reg); vector && !vectors_written_[*vector])
        vector_inputs_.set(*vector);
    };
    for (const ZydisDecodedOperand& operand : decoded.operands()) {
      if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
        for (const ZydisRegister reg : {operand.mem.base, operand.mem.index}) note_read(reg, false);
      // A conditional move keeps its destination, and so reads it.
      const bool reads = is_read(operand) || (operand.actions & ZYDIS_OPERAND_ACTION_CONDWRITE);
      if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER && reads && !ignores_value(decoded, operand))
        note_read(operand.reg.value, is_save);
    }
  }

  static std::optional<int> vector_argument(ZydisRegister reg) {
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    const int number = whole - ZYDIS_REGISTER_ZMM0;
    return number >= 0 && number < vector_argument_count ? std::optional(number) : std::nullopt;
  }

  void write(const ZydisDecodedOperand& operand, Symbolic value) {
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY)
      store(address_of(operand.mem), operand.size / 8, value);
    else if (const std::optional<int> number = gpr_number(operand))
      gprs_[*number] = operand.size == 64 ? value : fresh();
    else if (const std::optional<int> vector = vector_argument(operand.reg.value))
      vectors_written_.set(*vector);
  }

  Symbolic pop(std::int64_t size) {
    const Symbolic value = load(gprs_[rsp]);
    gprs_[rsp].offset += size;
    return value;
  }

  void execute(const x86::Decoded& decoded) {
    const ZydisDecodedOperand& first = decoded.storage[0];
    const std::int64_t size = decoded.info.operand_width / 8;
    const ZydisMnemonic mnemonic = decoded.info.mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_PUSH) {
      const Symbolic value = value_of(first);
      gprs_[rsp].offset -= size;
      store(gprs_[rsp], size, value);
    } else if (mnemonic == ZYDIS_MNEMONIC_POP) {
      write(first, pop(size));
    } else if (mnemonic == ZYDIS_MNEMONIC_LEAVE) {
      gprs_[rsp] = gprs_[rbp];
      gprs_[rbp] = pop(size);
    } else if (mnemonic == ZYDIS_MNEMONIC_MOV) {
      write(first, value_of(decoded.storage[1]));
    } else if (mnemonic == ZYDIS_MNEMONIC_LEA) {
      write(first, address_of(decoded.storage[1].mem));
    } else if (const std::optional<std::int64_t> step = constant_step(decoded)) {
      const Symbolic old = value_of(first);
      write(first, {old.unknown, old.offset + *step});
    } else if (mnemonic != ZYDIS_MNEMONIC_CALL) {  // The harness's callee changes nothing.
      for (const ZydisDecodedOperand& operand : decoded.operands())
        if (is_written(operand)) write(operand, fresh());
    }
  }

  std::array<Symbolic, gpr_count> gprs_{};
  std::map<Symbolic, Symbolic> words_;
  int next_unknown_ = gpr_count;
  std::array<Region, gpr_count> regions_;
  std::bitset<gpr_count> inputs_;
  std::bitset<vector_argument_count> vector_inputs_;
  std::bitset<vector_argument_count> vectors_written_;
  bool overwrites_return_address_ = false;
};

/// Prefers a register that the function does not even save.
std::optional<int> counting_register(const Plan& plan, const CallTracer& tracer) {
  unsigned named = 0;
  for (const Step& step : plan.steps) named |= gpr_use(step.decoded).named;
  for (const bool may_be_saved : {false, true})
    for (int number = gpr_count - 1; number >= 0; --number)
      if (number != rsp && tracer.is_preserved(number) && !tracer.is_input(number) &&
          (may_be_saved || !(named >> number & 1)))
        return number;
  return std::nullopt;
}

}  // namespace

void plan_calls(Plan& plan) {
  const CallTracer tracer(std::span(plan.steps).first(plan.steps.size() - 1));
  Calls calls{.vector_arguments = tracer.overwritten_vector_inputs(),
              .has_own_stack = !tracer.finds_return_address()};
  for (int number = 0; number < gpr_count; ++number) {
    if (number == rsp || !tracer.is_input(number)) continue;
    const std::int64_t updated = tracer.updated_bytes(number);
    if (updated > 0 && updated <= largest_data_set) {
      constexpr std::int64_t line = layout::line;
      calls.strides[number] = (updated + line - 1) / line * line;
    }
    calls.arguments[number] =
        !callee_saved[number] || !tracer.is_preserved(number) || calls.strides[number] > 0;
  }
  if (calls.has_own_stack) plan.note(Change::own_stack);
  plan.counter = Counter{counting_register(plan, tracer), -1};
  plan.calls = calls;
}

}  // namespace cyclecast::timing
