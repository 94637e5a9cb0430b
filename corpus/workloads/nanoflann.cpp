// Finds the nearest neighbours of each point on standard input.
#include <array>
#include <iostream>
#include <nanoflann.hpp>

struct Cloud {
  std::vector<std::array<double, 3>> points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t index, std::size_t axis) const { return points[index][axis]; }
  bool kdtree_get_bbox(auto&) const { return false; }
};

int main() {
  Cloud cloud;
  double x, y, z;
  for (int id; std::cin >> id >> x >> y >> z;) cloud.points.push_back({x, y, z});
  using Distance = nanoflann::L2_Simple_Adaptor<double, Cloud>;
  const nanoflann::KDTreeSingleIndexAdaptor<Distance, Cloud, 3> tree(3, cloud);
  for (const auto& point : cloud.points) {
    std::array<std::uint32_t, 8> nearest;
    std::array<double, 8> distances;
    tree.knnSearch(point.data(), nearest.size(), nearest.data(), distances.data());
    std::vector<std::pair<std::uint32_t, double>> close;
    std::cout << nearest.back() << ' ' << tree.radiusSearch(point.data(), 0.004, close, {}) << '\n';
  }
}
