// A module as the graph of Cummins and others, "ProGraML: Graph-based Deep Learning for Program
// Optimization and Analysis". It holds no name, no weight and no debug information.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include "learn/classifiers/graph.h"

namespace cyclecast::branches {

struct ProgramGraph {
  enum class Role : std::uint8_t { instruction, variable, constant, root, declaration };
  enum class Flow : std::uint8_t { control, data, call };

  struct Node {
    Role role;
    std::string token;               ///< An opcode or a type.
    std::string text;                ///< The fuller token that the GNN reads.
    const llvm::Function* function;  ///< Null for a constant and the root.
  };
  struct Edge {
    std::uint32_t from, to;
    Flow flow;
    std::uint32_t position = 0;  ///< The index of the successor or of the operand.
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  llvm::DenseMap<const llvm::Instruction*, std::uint32_t> node_of;
};

ProgramGraph graph_of(const llvm::Module& module);

/// Adds the nodes to the network's graph, with each edge in both directions. To keep neighbourhoods
/// small, a node receives only its first few edges, and one that the whole module shares none.
void append_graph(const ProgramGraph& graph, learn::Graph& whole);

}  // namespace cyclecast::branches
