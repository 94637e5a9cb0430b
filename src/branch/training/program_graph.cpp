#include "branch/training/program_graph.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "branch/training/tokens.h"

namespace cyclecast::branches {
namespace {

using namespace llvm;
using Role = ProgramGraph::Role;
using Flow = ProgramGraph::Flow;

class GraphBuilder {
 public:
  ProgramGraph build(const Module& module) && {
    const std::uint32_t root = add_node(Role::root, "<external>", nullptr);
    for (const Function& function : module) add_function(function);
    for (const Function& function : module) {
      for (const Instruction& instruction : instructions(function)) {
        add_control_edges(instruction);
        add_data_edges(instruction);
      }
    }
    for (const Function& function : module) {
      add_call_edges(root, function);
      for (const Instruction& instruction : instructions(function))
        if (const auto* call = dyn_cast<CallBase>(&instruction); call && call->getCalledFunction())
          add_call_edges(graph_.node_of[call], *call->getCalledFunction());
    }
    return std::move(graph_);
  }

 private:
  struct Ends {
    std::uint32_t entry = 0;
    SmallVector<std::uint32_t, 1> exits;
  };

  std::uint32_t add_node(Role role, std::string token, const Function* function) {
    std::string text = role == Role::constant ? "constant " + token : token;
    graph_.nodes.push_back({role, std::move(token), std::move(text), function});
    return graph_.nodes.size() - 1;
  }

  void add_function(const Function& function) {
    Ends& ends = ends_[&function];
    ends.entry = graph_.nodes.size();
    if (function.isDeclaration())
      ends.exits = {add_node(Role::declaration, "<declared>", &function)};
    for (const Instruction& instruction : instructions(function)) {
      const std::uint32_t node =
          add_node(Role::instruction, instruction.getOpcodeName(), &function);
      graph_.nodes[node].text = instruction_token(instruction);
      graph_.node_of[&instruction] = node;
      if (isa<ReturnInst, ResumeInst>(instruction)) ends.exits.push_back(node);
    }
  }

  void add_control_edges(const Instruction& instruction) {
    const std::uint32_t node = graph_.node_of[&instruction];
    if (!instruction.isTerminator()) return graph_.edges.push_back({node, node + 1, Flow::control});
    for (unsigned i = 0; i < instruction.getNumSuccessors(); ++i)
      graph_.edges.push_back(
          {node, graph_.node_of[&instruction.getSuccessor(i)->front()], Flow::control, i});
  }

  void add_data_edges(const Instruction& user) {
    for (const Use& use : user.operands()) {
      std::uint32_t value = 0;
      if (const auto* producer = dyn_cast<Instruction>(use)) {
        value = add_node(Role::variable, type_token(use->getType()), user.getFunction());
        graph_.edges.push_back({graph_.node_of[producer], value, Flow::data});
      } else if (isa<Argument>(use) || (isa<Constant>(use) && !isa<Function>(use))) {
        const auto [entry, is_new] = shared_.try_emplace(use, graph_.nodes.size());
        if (is_new)
          add_node(isa<Argument>(use) ? Role::variable : Role::constant, type_token(use->getType()),
                   isa<Argument>(use) ? user.getFunction() : nullptr);
        value = entry->second;
      } else {
        continue;
      }
      graph_.edges.push_back({value, graph_.node_of[&user], Flow::data, use.getOperandNo()});
    }
  }

  void add_call_edges(std::uint32_t caller, const Function& callee) {
    const Ends& ends = ends_[&callee];
    graph_.edges.push_back({caller, ends.entry, Flow::call});
    for (const std::uint32_t exit : ends.exits) graph_.edges.push_back({exit, caller, Flow::call});
  }

  ProgramGraph graph_;
  DenseMap<const Function*, Ends> ends_;
  DenseMap<const Value*, std::uint32_t> shared_;  ///< The nodes of arguments and constants.
};

}  // namespace

ProgramGraph graph_of(const Module& module) { return GraphBuilder().build(module); }

void append_graph(const ProgramGraph& graph, learn::Graph& whole) {
  constexpr std::uint32_t positions = learn::Graph::label_count / 6;
  constexpr std::size_t most_edges = 8, most_with_calls = 6;
  const std::uint32_t first = whole.tokens.size();
  std::vector<SmallVector<std::pair<std::uint32_t, std::uint8_t>, most_edges>> incoming(
      graph.nodes.size());
  const auto connect = [&](std::uint32_t from, std::uint32_t to, const ProgramGraph::Edge& edge,
                           bool backwards) {
    const Role role = graph.nodes[to].role;
    if (role != Role::instruction && role != Role::variable) return;
    if (incoming[to].size() >= (edge.flow == Flow::call ? most_with_calls : most_edges)) return;
    const int kind = 2 * static_cast<int>(edge.flow) + backwards;
    incoming[to].emplace_back(first + from,
                              kind * positions + std::min(edge.position, positions - 1));
  };
  for (const Flow flow : {Flow::control, Flow::data, Flow::call}) {
    for (const ProgramGraph::Edge& edge : graph.edges) {
      if (edge.flow != flow) continue;
      connect(edge.from, edge.to, edge, false);
      connect(edge.to, edge.from, edge, true);
    }
  }

  StringMap<std::uint32_t> numbers;
  for (const std::string& name : whole.token_names) numbers.try_emplace(name, numbers.size());
  for (const auto& [node, edges] : zip(graph.nodes, incoming)) {
    const auto [entry, is_new] = numbers.try_emplace(node.text, numbers.size());
    if (is_new) whole.token_names.push_back(node.text);
    whole.tokens.push_back(entry->second);
    append_range(whole.sources, make_first_range(edges));
    append_range(whole.labels, make_second_range(edges));
    whole.starts.push_back(whole.sources.size());
  }
}

}  // namespace cyclecast::branches
