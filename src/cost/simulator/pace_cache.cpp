#include "cost/simulator/pace_cache.h"

#include <string_view>

#include "cost/bounds/addresses.h"

namespace cyclecast::cost {

float PaceCache::find(const Analysis& analysis, const CpuModel& cpu, CoreWorkspace& workspace) {
  const Renamed& renamed = analysis.renamed;
  key_.clear();
  const auto add = [&](const auto&... values) {
    (key_.insert(key_.end(), reinterpret_cast<const char*>(&values),
                 reinterpret_cast<const char*>(&values + 1)),
     ...);
  };
  add(renamed.mode, renamed.has_address, renamed.has_calling_loop, renamed.address % line_size,
      analysis.bounds);
  Value last_store = 0;
  for (std::size_t i = 0; i < renamed.block.size(); ++i) {
    const x86::Instruction& instruction = renamed.block[i];
    add(renamed.steps[i], instruction.form, instruction.traits, instruction.length,
        instruction.bytes_after_opcode);
    if (instruction.has(x86::direct_jump) && instruction.has(x86::always_jumps | x86::taken))
      add(instruction.immediate % static_cast<std::int64_t>(line_size));
    if (cpu.parameters.same_bank_load > 0) add(bank_of(instruction, renamed));
    if (!instruction.has(x86::stores)) continue;
    const Access& access = renamed.accesses[i];
    const Value apart = access.address - std::exchange(last_store, access.address);
    add(access.address % line_size, access.stride,
        apart + line_size < 2 * line_size ? apart : line_size);
  }
  const std::size_t hash = std::hash<std::string_view>()({key_.data(), key_.size()});
  const auto [pace, is_new] = paces_.try_emplace(hash);
  if (is_new) pace->second = simulate(analysis, cpu, cpu.parameters, workspace);
  return pace->second;
}

}  // namespace cyclecast::cost
