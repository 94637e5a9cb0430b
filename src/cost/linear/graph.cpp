#include "cost/linear/graph.h"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <vector>

#include "x86/zydis.h"

namespace cyclecast::cost::linear {
namespace {

constexpr std::size_t location_count = 64;

x86::LocationSet inputs_of(const x86::Instruction& instruction) noexcept {
  const bool keeps_old_value = instruction.has(x86::reads_destination | x86::merges);
  return instruction.read | (keeps_old_value ? x86::set_of(instruction.operands.destination) : 0);
}

template <class Visit>
void for_each_location(x86::LocationSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter;
  }
  return result + '"';
}

}  // namespace

PathEnds longest_paths(x86::Block block, int copies, Edges edges, std::span<const float> weights,
                       std::span<PathNode> nodes) noexcept {
  const auto length_to = [&](int node) { return node < 0 ? 0 : nodes[node].length; };
  const auto keep_longer = [&](int& kept, int other) {
    if (length_to(other) > length_to(kept)) kept = other;
  };
  std::array<int, location_count> writer;
  writer.fill(-1);
  // Of the last writer and the readers since, the one that ends last.
  std::array<int, location_count> user = writer;

  PathEnds ends;
  int node = 0;
  for (int copy = 0; copy < copies; ++copy) {
    if (copy == copies / 2) ends.half = ends.whole;
    for (const x86::Instruction& instruction : block) {
      const x86::LocationSet inputs = inputs_of(instruction);
      int previous = -1;
      for_each_location(inputs, [&](int where) { keep_longer(previous, writer[where]); });
      if (edges == Edges::all)
        for_each_location(instruction.written,
                          [&](int where) { keep_longer(previous, user[where]); });
      nodes[node] = {length_to(previous) + (weights.empty() ? 1 : weights[instruction.form]),
                     previous};
      if (edges == Edges::all)
        for_each_location(inputs, [&](int where) { keep_longer(user[where], node); });
      for_each_location(instruction.written,
                        [&](int where) { writer[where] = user[where] = node; });
      keep_longer(ends.whole, node++);
    }
  }
  return ends;
}

int graph_height(x86::Block block, Edges edges) {
  std::vector<PathNode> nodes(block.size());
  const int end = longest_paths(block, 1, edges, {}, nodes).whole;
  return end < 0 ? 0 : static_cast<int>(nodes[end].length);
}

std::string graph_dot(std::string_view name, ByteView code, x86::Block block, Edges edges) {
  std::string dot =
      fmt::format("digraph {} {{\n  label={};\n  node [shape=box];\n", dot_string(name),
                  dot_string(fmt::format("{}: height {}", name, graph_height(block, edges))));
  std::array<std::size_t, location_count> writer{};
  std::array<std::vector<std::size_t>, location_count> users;
  std::size_t offset = 0;
  for (std::size_t node = 1; node <= block.size(); ++node) {
    const x86::Instruction& instruction = block[node - 1];
    dot += fmt::format("  {} [label={}];\n", node,
                       dot_string(x86::disassemble(code.subspan(offset), offset)));
    offset += instruction.length;

    std::map<std::size_t, bool> is_true_from;
    for_each_location(inputs_of(instruction), [&](int where) {
      if (writer[where] != 0) is_true_from[writer[where]] = true;
      users[where].push_back(node);
    });
    for_each_location(instruction.written, [&](int where) {
      for (const std::size_t user : users[where])
        if (edges == Edges::all && user != node) is_true_from.try_emplace(user, false);
      users[where] = {writer[where] = node};
    });
    for (const auto& [from, is_true] : is_true_from)
      dot += fmt::format("  {} -> {}{};\n", from, node, is_true ? "" : " [style=dashed]");
  }
  return dot + "}\n";
}

}  // namespace cyclecast::cost::linear
