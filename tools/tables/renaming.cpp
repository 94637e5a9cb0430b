#include "tables/renaming.h"

#include <algorithm>

namespace cyclecast::tables {
namespace {

using cost::Domain;
using cost::Idiom;

/// Whether the mnemonic, without AVX's v, starts in one of these ways.
bool is_like(const Sample& sample, std::initializer_list<std::string_view> starts) {
  std::string_view mnemonic = ZydisMnemonicGetString(sample.decoded.info.mnemonic);
  if (mnemonic.starts_with('v')) mnemonic.remove_prefix(1);
  return std::ranges::any_of(starts, [&](auto start) { return mnemonic.starts_with(start); });
}

bool has_only_whole_registers(const Sample& sample) {
  return sample.name.find('{') == std::string::npos &&
         std::ranges::all_of(sample.decoded.visible_operands(), [](const auto& operand) {
           return operand.type == ZYDIS_OPERAND_TYPE_REGISTER && operand.size >= 32;
         });
}

Idiom idiom_of(const Sample& sample, const Core& core) {
  if (!has_only_whole_registers(sample) || sample.name.find(" k,") != std::string::npos)
    return Idiom::none;
  if (is_like(sample, {"xor", "pxor"}) || sample.name.starts_with("sub r"))
    return core.eliminates_zeroing ? Idiom::zero : Idiom::independent;
  const bool only_on_amd = is_like(sample, {"sbb", "pandn", "andnp", "psubs", "psubus"}) ||
                           sample.name.starts_with("cmp r");
  if (only_on_amd) return core.is_amd ? Idiom::independent : Idiom::none;
  return is_like(sample, {"psub", "pcmpgt", "pcmpeq"}) ? Idiom::independent : Idiom::none;
}

bool is_vector_move(const Sample& sample) {
  return is_like(sample, {"movap", "movup", "movdqa", "movdqu"});
}

bool is_eliminated(const Sample& sample, const Core& core) {
  if (sample.name == "mov r32, r32" || sample.name == "mov r64, r64")
    return core.eliminates_gpr_moves;
  return core.eliminates_vector_moves && is_vector_move(sample) && has_only_whole_registers(sample);
}

bool has_false_dependence(const Sample& sample, const LlvmCpu& cpu) {
  const auto has = [&](std::string_view quirk) { return std::ranges::count(cpu.features, quirk); };
  return (is_like(sample, {"popcnt"}) && has("false-deps-popcnt")) ||
         (is_like(sample, {"lzcnt", "tzcnt"}) && has("false-deps-lzcnt-tzcnt"));
}

/// Logic and shuffles run on the integer units even when their names say floating point.
Domain domain_of(const Sample& sample, const cost::FormCost& cost) {
  if (!sample.instruction.has(x86::vector) || sample.instruction.has(x86::uses_x87) ||
      cost.latency == 0 || is_vector_move(sample))
    return Domain::any;
  return is_like(sample, {"add", "sub", "mul", "div", "sqrt", "min", "max", "cmp", "fm", "fnm",
                          "cvt", "rcp", "rsqrt", "round", "hadd", "hsub", "dp", "comi", "ucomi"})
             ? Domain::floating
             : Domain::integer;
}

}  // namespace

void add_renaming(const Sample& sample, const Core& core, const LlvmCpu& cpu,
                  cost::FormCost& cost) {
  if (is_eliminated(sample, core)) cost = {};
  if (has_false_dependence(sample, cpu)) cost.destination_latency = cost.latency;
  // LLVM holds the ports for two cycles to allow one store a cycle. The store bound knows better.
  if (core.parameters.same_chunk_store < 1 && sample.name.starts_with("mov m"))
    for (cost::PortUse& use : cost.uses) use.cycles = std::min(use.cycles, 1.0F);
  cost.idiom = idiom_of(sample, core);
  cost.domain = domain_of(sample, cost);
}

}  // namespace cyclecast::tables
