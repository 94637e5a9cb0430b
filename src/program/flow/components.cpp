// LLVM's iterator runs Tarjan's algorithm from one entry, so it is given a copy of the graph with
// an added root that leads to every block.
#include "program/flow/components.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <numeric>

namespace cyclecast::flow {
namespace {

struct Node {
  llvm::SmallVector<const Node*, 2> successors;
};

// NOLINTBEGIN(readability-identifier-naming): LLVM fixes these names.
struct NodeTraits {
  using NodeRef = const Node*;
  using ChildIteratorType = const NodeRef*;
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::vector<Component> strong_components(const Graph& graph) {
  std::vector<BlockIndex> all(graph.size());
  std::iota(all.begin(), all.end(), 0);
  return strong_components(graph, all);
}

std::vector<Component> strong_components(const Graph& graph, std::span<const BlockIndex> blocks) {
  assert(std::ranges::is_sorted(blocks));
  std::vector<Node> nodes(blocks.size());
  Node root;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    root.successors.push_back(&nodes[i]);
    for (const auto& [next, count] : graph.edges(blocks[i]))
      if (const auto found = std::ranges::lower_bound(blocks, next);
          found != blocks.end() && *found == next)
        nodes[i].successors.push_back(&nodes[found - blocks.begin()]);
  }
  std::vector<Component> components;
  for (auto found = llvm::scc_iterator<const Node*, NodeTraits>::begin(&root);
       (*found).front() != &root; ++found) {
    Component& component = components.emplace_back();
    for (const Node* node : *found) component.push_back(blocks[node - nodes.data()]);
    std::ranges::sort(component);
  }
  return components;
}

}  // namespace cyclecast::flow
