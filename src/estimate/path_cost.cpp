#include "estimate/path_cost.h"

#include <fmt/core.h>

#include "cost/explain/explanation.h"
#include "cost/model/cpu_model.h"

namespace cyclecast::estimate {
namespace {

/// A recording lacks the blocks that did not run, and a compiler's map lacks the padding between
/// blocks, so neither their order nor their addresses alone say where a branch falls through to.
bool is_taken(const flow::PlacedInstruction& branch, BlockIndex block, BlockIndex next,
              const flow::Function& function) {
  return next != block + 1 || branch.target(branch.address) == function.blocks[next].address;
}

BlockIndex block_after(std::size_t step, const Path& path) {
  return path.blocks[(step + 1) % path.blocks.size()];
}

/// A compiler's block may end in `jcc A; jmp B`, of which the path to A runs only the first.
std::span<const flow::PlacedInstruction> executed_at(std::size_t step, const Path& path,
                                                     const flow::Function& function) {
  const std::span code = function.blocks[path.blocks[step]].instructions;
  const bool skips_jump =
      code.size() > 1 && code.back().control == flow::Control::jump &&
      code[code.size() - 2].control == flow::Control::branch &&
      code.back().target(code.back().address) != function.blocks[block_after(step, path)].address;
  return code.first(code.size() - skips_jump);
}

std::vector<x86::Instruction> instructions_of(const Path& path, const flow::Function& function,
                                              Layout layout) {
  std::vector<x86::Instruction> all;
  for (std::size_t step = 0; step < path.blocks.size(); ++step) {
    const std::span code = executed_at(step, path, function);
    for (const flow::PlacedInstruction& instruction : code)
      if (layout != Layout::ignored || instruction.control != flow::Control::jump)
        all.push_back(instruction.operation);
    if (layout != Layout::ignored && !code.empty() &&
        code.back().control == flow::Control::branch &&
        is_taken(code.back(), path.blocks[step], block_after(step, path), function))
      all.back().traits |= x86::taken;
  }
  return all;
}

std::string explain_refusal(const Path& path, const flow::Function& function, const Model& model) {
  Predictor predictor(model);
  for (const BlockIndex index : path.blocks) {
    const flow::Block& block = function.blocks[index];
    const Result<Prediction> result = predictor.predict(block.code);
    if (!result && result.error().status == Status::missing_on_cpu)
      return fmt::format("block at {:#x}: {}", block.address,
                         describe(result.error(), block.code, model));
  }
  return fmt::format("{} lacks one of its instructions", model.cpu());
}

}  // namespace

PathCoster::PathCoster(const Model& model)
    : model_(model), costs_(cost::ModelAccess::costs(model)), workspace_(costs_.new_workspace()) {}

Result<Prediction, std::string> PathCoster::cost(const Path& path, const flow::Function& function,
                                                 Layout layout) {
  const std::vector<x86::Instruction> instructions = instructions_of(path, function, layout);
  cost::Query query{.mode = path.repeats || !costs_.hardware() ? Mode::loop : Mode::call,
                    .stands_alone = false};
  if (layout == Layout::addresses && path.repeats)
    query.address = function.blocks[path.blocks.front()].address;
  Prediction total;
  for (x86::Block rest = instructions; !rest.empty();) {
    query.block = rest.first(std::min(rest.size(), max_block_instructions));
    const Result<Prediction> prediction = costs_.predict(query, *workspace_);
    if (!prediction) return explain_refusal(path, function, model_);
    total.cycles += prediction->cycles;
    total.bottleneck = prediction->bottleneck;
    total.has_placeholder |= prediction->has_placeholder;
    rest = rest.subspan(query.block.size());
  }
  return total;
}

std::optional<Explanation> PathCoster::explain(const Path& iteration,
                                               const flow::Function& function) {
  std::vector<x86::Instruction> path = instructions_of(iteration, function, Layout::jumps);
  if (!costs_.hardware() || path.empty() || path.size() > max_block_instructions)
    return std::nullopt;
  Bytes code;
  for (std::size_t step = 0; step < iteration.blocks.size(); ++step) {
    const flow::Block& block = function.blocks[iteration.blocks[step]];
    for (const flow::PlacedInstruction& one : executed_at(step, iteration, function))
      std::copy_n(&block.code[one.address - block.address], one.length, std::back_inserter(code));
  }
  return cost::explain(code, std::move(path), *costs_.hardware(), {Mode::loop}, *workspace_);
}

cost::Parameters PathCoster::core() const {
  const cost::CpuModel* cpu = costs_.hardware();
  return cpu ? cpu->parameters : cost::Parameters();
}

}  // namespace cyclecast::estimate
