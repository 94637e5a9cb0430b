// Runs the usual algorithms on a graph whose edges come from the points on standard input.
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/kruskal_min_spanning_tree.hpp>
#include <boost/graph/sequential_vertex_coloring.hpp>
#include <iostream>

using namespace boost;
using Graph = adjacency_list<setS, vecS, undirectedS, no_property, property<edge_weight_t, double>>;

int main() {
  constexpr int vertices = 4000;
  Graph graph(vertices);
  double x, y, z;
  for (int id; std::cin >> id >> x >> y >> z;) add_edge(x * vertices, z * vertices, y, graph);
  std::vector<double> distances(vertices);
  for (int source = 0; source < vertices; source += 200) {
    dijkstra_shortest_paths(graph, source, distance_map(distances.data()));
    std::cout << distances.back() << '\n';
  }
  std::vector<Graph::edge_descriptor> tree;
  kruskal_minimum_spanning_tree(graph, std::back_inserter(tree));
  std::vector<std::size_t> labels(vertices);
  std::cout << tree.size() << ' ' << connected_components(graph, labels.data()) << ' '
            << sequential_vertex_coloring(graph, labels.data()) << '\n';
}
