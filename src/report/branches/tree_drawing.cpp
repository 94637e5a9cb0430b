// A decision tree as a Graphviz drawing.
#include "branch/training/tree_kinds.h"
#include "report/branches/branches.h"
#include "support/error.h"

namespace cyclecast::report {

using namespace branches;

std::string tree_as_dot(const StoredModel& model, unsigned depth) {
  if (model.kind != "tree")
    fail("{}: only a decision tree can be drawn, and this model is of the kind '{}'", model.path,
         model.kind);
  const trees::Ensemble tree = direction_trees(model.payload, model.features.size());
  std::string dot = "digraph tree {\n  node [shape=box];\n";
  const std::function<void(std::size_t, unsigned)> draw = [&](std::size_t at, unsigned levels) {
    const trees::Node& node = tree.nodes[at];
    if (node.is_leaf()) {
      dot += fmt::format("  {} [label=\"true {:.0f}%\", shape=oval];\n", at, 100 * node.value);
    } else if (levels == 0) {
      dot += fmt::format("  {} [label=\"…\", shape=none];\n", at);
    } else {
      dot += fmt::format("  {} [label=\"{} ≤ {}\"];\n", at, model.features[node.feature],
                         node.threshold);
      for (const int side : {0, 1}) {
        dot += fmt::format("  {} -> {} [label={}];\n", at, at + node.step + side,
                           side == 0 ? "yes" : "no");
        draw(at + node.step + side, levels - 1);
      }
    }
  };
  if (!tree.roots.empty()) draw(tree.roots.front(), depth);
  return dot + "}\n";
}

}  // namespace cyclecast::report
