// SPDX-License-Identifier: GPL-2.0-or-later
#include "dataflow.h"

namespace cyclecast::recorder {
namespace {

struct RegisterPart {
  int index;  ///< It is negative for a register that is not followed.
  bool is_lowest;
};

RegisterPart register_at(int offset) {
  struct Bank {
    int offset, count, size;
  };
  // Valgrind keeps the flags as the two operands of the last instruction that has set them.
  constexpr std::array<Bank, 3> banks = {{{offsetof(VexGuestAMD64State, guest_RAX), 16, 8},
                                          {offsetof(VexGuestAMD64State, guest_CC_DEP1), 1, 16},
                                          {offsetof(VexGuestAMD64State, guest_YMM0), 16, 32}}};
  int first = 0;
  for (const Bank& bank : banks) {
    if (const int into = offset - bank.offset; into >= 0 && into < bank.count * bank.size)
      return {first + into / bank.size, into % bank.size == 0};
    first += bank.count;
  }
  return {-1, false};
}

}  // namespace

Dataflow::Dataflow(const IRSB& block)
    : temporary_count_(block.tyenv->types_used), temporaries_(allocate<Sources>(temporary_count_)) {
  restart();
}

void Dataflow::restart() {
  std::fill_n(temporaries_, temporary_count_, 0);
  for (int i = 0; i < register_count; ++i) registers_[i] = Sources{1} << i;
  written_ = loads_ = 0;
}

Sources Dataflow::sources_of(const IRExpr* expression) const {
  if (!expression) return 0;
  const auto all = [this](auto... operands) { return (sources_of(operands) | ...); };
  const auto& of = expression->Iex;
  switch (expression->tag) {
    case Iex_RdTmp: return temporaries_[of.RdTmp.tmp];
    case Iex_Get: {
      const int index = register_at(of.Get.offset).index;
      return index < 0 ? 0 : registers_[index];
    }
    case Iex_Unop: return all(of.Unop.arg);
    case Iex_Binop: return all(of.Binop.arg1, of.Binop.arg2);
    case Iex_Triop:
      return all(of.Triop.details->arg1, of.Triop.details->arg2, of.Triop.details->arg3);
    case Iex_Qop: return all(of.Qop.details->arg2, of.Qop.details->arg3, of.Qop.details->arg4);
    case Iex_ITE: return all(of.ITE.cond, of.ITE.iftrue, of.ITE.iffalse);
    case Iex_CCall: {
      Sources sources = 0;
      for (IRExpr** argument = of.CCall.args; *argument; ++argument) sources |= all(*argument);
      return sources;
    }
    default: return 0;
  }
}

int Dataflow::define_by_load(IRTemp temporary) {
  const int bit = register_count + loads_++ % (64 - register_count);
  if (temporary != IRTemp_INVALID) define(temporary, Sources{1} << bit);
  return bit;
}

void Dataflow::put(int offset, int size, Sources sources) {
  const auto [index, is_lowest] = register_at(offset);
  if (index < 0) return;
  registers_[index] = sources | (is_lowest && size >= 4 ? 0 : registers_[index]);
  written_ |= Sources{1} << index;
}

std::span<RegisterWrite> Dataflow::writes() const {
  auto* const list = allocate<RegisterWrite>(__builtin_popcountll(written_));
  std::size_t count = 0;
  for (int i = 0; i < register_count; ++i)
    if (registers_[i] != Sources{1} << i) list[count++] = {i, registers_[i]};
  return {list, count};
}

bool Dataflow::carries_a_value() const {
  for (int i = 0; i < register_count; ++i)
    if ((written_ >> i & 1) && has_changed(registers_[i])) return true;
  return false;
}

}  // namespace cyclecast::recorder
