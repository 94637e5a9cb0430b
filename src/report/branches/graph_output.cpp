// A program's graph as JSON, and as a Graphviz drawing.
#include <llvm/Support/GraphWriter.h>

#include "branch/training/program_graph.h"
#include "report/branches/branches.h"
#include "support/stored_file.h"

namespace cyclecast::report {

using namespace branches;

namespace {

struct Look {
  const char* name;
  const char* style;
};
constexpr Look role_looks[] = {{"instruction", "box"},
                               {"variable", "oval"},
                               {"constant", "diamond"},
                               {"root", "octagon"},
                               {"declaration", "octagon"}};
constexpr Look flow_looks[] = {{"control", "blue"}, {"data", "red"}, {"call", "darkgreen"}};

}  // namespace

void print_graph_json(const ProgramGraph& graph) {
  Json nodes = Json::array(), edges = Json::array();
  for (const ProgramGraph::Node& node : graph.nodes)
    nodes.push_back({{"id", nodes.size()},
                     {"kind", role_looks[static_cast<int>(node.role)].name},
                     {"token", node.token},
                     {"text", node.text},
                     {"function", node.function ? Json(node.function->getName().str()) : Json()}});
  for (const ProgramGraph::Edge& edge : graph.edges)
    edges.push_back({{"source", edge.from},
                     {"target", edge.to},
                     {"flow", flow_looks[static_cast<int>(edge.flow)].name},
                     {"position", edge.position}});
  fmt::print("{}",
             stored_text({"cyclecast-program-graph", 1}, {{"nodes", nodes}, {"edges", edges}}));
}

void print_graph_dot(const ProgramGraph& graph) {
  fmt::print("digraph program {{\n");
  for (const auto& [index, node] : llvm::enumerate(graph.nodes))
    fmt::print("  {} [label=\"{}\", shape={}];\n", index, llvm::DOT::EscapeString(node.text),
               role_looks[static_cast<int>(node.role)].style);
  for (const ProgramGraph::Edge& edge : graph.edges)
    fmt::print("  {} -> {} [color={}{}];\n", edge.from, edge.to,
               flow_looks[static_cast<int>(edge.flow)].style,
               edge.position > 0 ? fmt::format(", label={}", edge.position) : "");
  fmt::print("}}\n");
}

}  // namespace cyclecast::report
