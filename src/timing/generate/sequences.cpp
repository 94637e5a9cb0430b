// Each sequence draws its own style: a family of vector instructions or none (compilers do not mix
// SSE with AVX), and how few registers and addresses it reuses, so that some are long chains and
// others have none. Pointers, the index, the divisor and the shift count live in registers of
// their own, so that the values which they start with stay.
#include "timing/generate/sequences.h"

#include <algorithm>
#include <vector>

#include "timing/random.h"
#include "x86/host.h"

namespace cyclecast::timing {
namespace {

constexpr std::array data_gprs = {0, 2, 3, 8, 9, 10, 11, 12};
constexpr std::array<int, 3> pointer_gprs = {rsi, rdi, rbp};
constexpr int index_gpr = 13;
/// Only loads go through it, so what it points at is always another pointer.
constexpr int chased_gpr = 14;

enum Family { scalar, sse, avx };

/// Those left out serialize, change a mode, or compute their address from data.
bool mixes_well(const Pattern& pattern) {
  static constexpr std::array categories = {ZYDIS_CATEGORY_AVX2GATHER, ZYDIS_CATEGORY_GATHER,
                                            ZYDIS_CATEGORY_SCATTER,    ZYDIS_CATEGORY_RDRAND,
                                            ZYDIS_CATEGORY_RDSEED,     ZYDIS_CATEGORY_RDPID,
                                            ZYDIS_CATEGORY_SEMAPHORE,  ZYDIS_CATEGORY_SERIALIZE,
                                            ZYDIS_CATEGORY_STRINGOP,   ZYDIS_CATEGORY_PREFETCH};
  const ZydisDecodedInstruction& info = pattern.decoded.info;
  const std::string_view name = x86::forms()[pattern.form].name;
  const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
  if (std::ranges::count(categories, info.meta.category) || name.starts_with('f')) return false;
  if (has(" mm") || has("fence") || has("lock") || has("movnt") || has("mxcsr") || has("vzero") ||
      has("emms") || name == "pause" || name == "std" || name == "cld")
    return false;
  if (!pattern.accesses_memory) return true;
  return !is_division(pattern.decoded) && !name.starts_with("bt") && !has("xchg") &&
         !has("maskmov") && !has("pushf") && name != "leave" && name != "xlat" &&
         (info.operand_width != 16 ||
          (info.meta.category != ZYDIS_CATEGORY_PUSH && info.meta.category != ZYDIS_CATEGORY_POP));
}

Family family_of(const Pattern& pattern) {
  const auto is_vector = [](const auto& operand) {
    return chosen_file(operand) == RegisterFile::vector;
  };
  if (std::ranges::none_of(pattern.decoded.operands(), is_vector)) return scalar;
  return pattern.decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY ? sse : avx;
}

bool is_move(const Pattern& pattern) {
  const ZydisMnemonic mnemonic = pattern.decoded.info.mnemonic;
  return mnemonic == ZYDIS_MNEMONIC_MOV || mnemonic == ZYDIS_MNEMONIC_MOVZX ||
         mnemonic == ZYDIS_MNEMONIC_MOVUPS || mnemonic == ZYDIS_MNEMONIC_VMOVUPS;
}

class Writer {
 public:
  Writer(std::uint64_t seed, std::span<const FormPool> pools)
      : random_(seed), pool_(&pools[random_.pick(std::array{scalar, sse, avx, avx})]) {
    random_.shuffle(gprs_);
    gpr_count_ = 2 + random_.below(gprs_.size() - 1);
    vector_count_ = 2 + random_.below(15);
    slot_count_ = 1 + random_.below(8);
  }

  Bytes write(std::size_t length, bool memory) {
    Bytes code;
    for (std::size_t left = length; left > 0;) {
      const bool on_memory = memory && random_.below(5) < 2;
      const Pattern& pattern = *random_.pick(!on_memory          ? pool_->on_registers
                                             : random_.one_in(2) ? pool_->moves
                                                                 : pool_->on_memory);
      const bool moves_pointer = memory && random_.one_in(25);
      const Bytes instruction =
          moves_pointer ? pointer_update() : instantiate(pattern, operands_for(pattern));
      if (instruction.empty()) continue;
      // Alone, div only ever meets its own remainder, which is safe. That of idiv is not.
      const bool lone_div = length == 1 && pattern.decoded.info.mnemonic == ZYDIS_MNEMONIC_DIV;
      if (!moves_pointer && is_division(pattern.decoded) && !lone_div) {
        if (left < 2) continue;
        append(code, division_guard(pattern));
        --left;
      }
      append(code, instruction);
      --left;
    }
    return code;
  }

 private:
  int data_gpr() { return gprs_[random_.below(gpr_count_)]; }

  Bytes pointer_update() {
    const ZydisRegister chased = gpr(chased_gpr);
    if (random_.one_in(2))
      return encode(ZYDIS_MNEMONIC_MOV, {register_operand(chased), memory_operand(chased, 8, 8)});
    return encode(ZYDIS_MNEMONIC_ADD,
                  {register_operand(gpr(random_.pick(pointer_gprs))), immediate_operand(64)});
  }

  Operands operands_for(const Pattern& pattern) {
    Operands operands{.base = data_gpr(), .index = data_gpr(), .immediate = random_.bits()};
    for (const ZydisDecodedOperand& operand : pattern.decoded.visible_operands()) {
      operands.registers[operand.id] =
          chosen_file(operand) == RegisterFile::general ? data_gpr() : random_.below(vector_count_);
      if (accesses_memory(pattern.decoded, operand)) choose_address(operands, operand.size / 8);
    }
    if (is_division(pattern.decoded)) operands.registers[0] = divisor_gpr;
    return operands;
  }

  /// With few slots, loads often meet earlier stores, of their own width or of another.
  void choose_address(Operands& operands, std::size_t bytes) {
    const std::size_t slot = random_.below(slot_count_);
    operands.base = pointer_gprs[slot % 2 ? 0 : slot / 2 % pointer_gprs.size()];
    operands.displacement = slot * std::max<std::size_t>(bytes, 8);
    operands.index = random_.one_in(8) ? std::optional(index_gpr) : std::nullopt;
    operands.scale = 1 << random_.below(4);
  }

  Random random_;
  const FormPool* pool_;
  std::array<int, data_gprs.size()> gprs_ = data_gprs;
  std::size_t gpr_count_;
  std::size_t vector_count_;
  std::size_t slot_count_;
};

}  // namespace

Sequences::Sequences(const x86::Features& features) : patterns_(timeable_forms(features)) {
  for (const Pattern& pattern : patterns_) {
    if (!mixes_well(pattern)) continue;
    const Family own = family_of(pattern);
    for (const Family family : {scalar, sse, avx}) {
      if (own != scalar && own != family) continue;
      FormPool& pool = pools_[family];
      (pattern.accesses_memory ? pool.on_memory : pool.on_registers).push_back(&pattern);
      if (pattern.accesses_memory && is_move(pattern)) pool.moves.push_back(&pattern);
    }
  }
}

Bytes Sequences::make(std::uint64_t seed, std::size_t length, bool memory) const {
  return Writer(Random(seed).bits(), pools_).write(length, memory);
}

Bytes random_sequence(std::uint64_t seed, std::size_t length, bool memory) {
  static const Sequences for_host(x86::host().features);
  return for_host.make(seed, length, memory);
}

}  // namespace cyclecast::timing
