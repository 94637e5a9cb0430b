// Makes a small polygon at each point of standard input, then joins, cuts and widens them.
#include <clipper.hpp>
#include <iostream>

using namespace ClipperLib;

int main() {
  Paths layers[2], result;
  double x, y, z;
  for (int id; std::cin >> id >> x >> y >> z;) {
    const cInt left = x * 10000, top = y * 10000, size = 50 + z * 250;
    layers[id % 2].push_back({{left, top},
                              {left + size, top + id % 3 * 40},
                              {left + size, top + size},
                              {left - id % 5 * 20, top + size}});
  }
  for (const ClipType operation : {ctIntersection, ctDifference, ctUnion}) {
    Clipper clipper;
    clipper.AddPaths(layers[0], ptSubject, true);
    clipper.AddPaths(layers[1], ptClip, true);
    clipper.Execute(operation, result, pftNonZero);
    std::cout << result;
  }
  ClipperOffset offset;
  offset.AddPaths(result, jtRound, etClosedPolygon);
  offset.Execute(result, 15);
  CleanPolygons(result);
  std::cout << result;
}
