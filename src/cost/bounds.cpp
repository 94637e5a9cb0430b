#include "cost/bounds.h"

#include "cost/chains.h"
#include "cost/front_end.h"
#include "cost/ports.h"

namespace cyclecast::cost {

Error analyse(x86::Block block, Mode mode, const CpuModel& cpu, Workspace& workspace,
              Analysis& analysis) noexcept {
  auto& [renamed, memory, bounds, prediction] = analysis;
  const Parameters& core = cpu.parameters;
  renamed = {.block = block, .steps = {workspace.steps.data(), block.size()}, .mode = mode};
  if (const Error error = rename(renamed, cpu); error != Error{}) return error;
  link_memory(renamed, core, memory);
  const Chains chains = find_chains(renamed, memory, core, workspace);
  const bool cached = runs_from_op_cache(renamed, core);

  bounds = {cached ? 0 : predecode_bound(renamed, core),
            cached ? 0 : decode_bound(renamed, core),
            cached ? op_cache_bound(renamed, core) : 0,
            branch_bound(renamed, core),
            rename_bound(renamed, core),
            port_bound(renamed.steps, cpu),
            store_bound(memory, core),
            forwarding_bound(memory, core),
            chains.bound,
            window_bound(renamed, chains.latency, core)};

  // Of equal bounds, the one latest in the pipeline says most about the code.
  std::size_t tightest = 0;
  float cycles = 0;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    tightest = bounds[i] >= cycles ? i : tightest;
    cycles = std::max(cycles, bounds[i]);
  }
  prediction = {.cycles = cycles,
                .latency = std::max(chains.latency, 1.0F),
                .bottleneck = static_cast<Bottleneck>(tightest),
                .mode = mode,
                .has_placeholder = renamed.has_placeholder};
  return {};
}

}  // namespace cyclecast::cost
